/* SPDX-License-Identifier: BSD-2-Clause */
/* The content that each app has open, under its grant. */
#ifndef CORE_GRANTS_H
#define CORE_GRANTS_H

#include "../app.h"

struct core_content *
core_find_content_locked(const struct rm_caller *caller,
			 const uint8_t digest[RM_DIGEST_SIZE]);
enum rushmore_status core_keep_locked(const struct rm_caller *caller,
				      const struct sb_opened *opened,
				      uint64_t ends);

/* decrypt.c: checks one sealed stripe, and leaves its plain bytes at `plain`. */
enum rushmore_status core_open_stripe(const struct core_content *content,
				      uint32_t frame, uint32_t stripe,
				      const uint8_t *sealed, uint8_t *plain);
enum rushmore_status core_check_stripes(const struct core_content *content,
					const struct rm_decrypt_args *args,
					size_t size);

/* expiry.c: wipes every key and picture whose grant has ended. */
void core_expire_locked(void);
/* Ends, or shortens, each grant that the keeper no longer allows as it was. */
void core_judge_contents(void);
/* Moves the content's frames to its new grant. */
void core_renew_locked(unsigned int slot, const struct core_content *content);

/* receipt.c: the content has just been kept, under this grant of a content service's. */
void core_start_tally_locked(const struct rm_caller *caller,
			     const uint8_t *digest, const uint8_t *grant,
			     uint64_t began);

/* plain.c: has the app end with the first grant under which it has read. */
void core_limit_reader_locked(unsigned int slot);

#endif
