/* SPDX-License-Identifier: BSD-2-Clause */
/* The content that each app has open. */
#ifndef CORE_CONTENT_H
#define CORE_CONTENT_H

#include "../app.h"

struct core_content *
core_find_content_locked(const struct rm_caller *caller,
			 const uint8_t digest[RM_DIGEST_SIZE]);
enum rushmore_status core_check_header(const struct rm_content_header *header);
enum rushmore_status core_keep_locked(const struct rm_caller *caller,
				      const struct core_content *opened);

#endif
