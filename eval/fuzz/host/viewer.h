/* SPDX-License-Identifier: BSD-2-Clause */
/* Apps that use the default service, as other services' targets also need. */
#ifndef FUZZ_VIEWER_H
#define FUZZ_VIEWER_H

#include <abi/commands.h>

#include "sealer.h"

extern const uint8_t fuzz_default_service[RM_UUID_SIZE];

struct rm_view fuzz_view(struct fuzz_step *step);
/* Opens it for that app, which the rules allow only under a true grant. */
enum rushmore_status fuzz_open(unsigned int app,
			       const struct rm_content_preamble *preamble,
			       const uint8_t *digest, size_t size);
/* Decrypts a frame of open content, or some of it, and perhaps shows it. */
enum rushmore_status fuzz_show(struct fuzz_step *step, unsigned int app,
			       const struct fuzz_content *content);

#endif
