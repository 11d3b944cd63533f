// SPDX-License-Identifier: BSD-2-Clause
/* Has the keeper check a header and its grant, and keeps the content's key. */
#include "grants.h"

#include <string.h>

#include "../display/surface.h"

struct core_content *
core_find_content_locked(const struct rm_caller *caller,
			 const uint8_t digest[RM_DIGEST_SIZE])
{
	struct core_content *contents = core_app(caller->slot)->contents;

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (contents[i].opens &&
		    !memcmp(contents[i].digest, digest, RM_DIGEST_SIZE))
			return &contents[i];
	return NULL;
}

enum rushmore_status core_keep_locked(const struct rm_caller *caller,
				      const struct sb_opened *opened,
				      uint64_t ends)
{
	struct core_content *contents = core_app(caller->slot)->contents;
	struct core_content *kept =
		core_find_content_locked(caller, opened->digest);

	for (size_t i = 0; !kept && i < RM_MAX_OPEN_CONTENTS; i++)
		if (!contents[i].opens)
			kept = &contents[i];
	if (!kept || kept->opens == UINT16_MAX)
		return RUSHMORE_E_TOO_MUCH_OPEN;
	kept->opens++;
	kept->header = opened->header;
	kept->voucher = opened->voucher;
	core_expect_end_locked(kept->ends = ends);
	memcpy(kept->digest, opened->digest, sizeof(kept->digest));
	memcpy(kept->key, opened->key, sizeof(kept->key));
	if (kept->was_read)
		core_limit_reader_locked(caller->slot);
	return RUSHMORE_OK;
}

enum rushmore_status rm_open(const struct rm_caller *caller,
			     const uint8_t digest[RM_DIGEST_SIZE],
			     const void *sealed, size_t size)
{
	struct sb_opened opened;
	struct sb_errand errand = {
		SB_OPEN, sealed,	 sizeof(struct rm_content_preamble),
		&opened, sizeof(opened), .caller = caller
	};
	enum rushmore_status status = size < errand.in_size ?
					      RUSHMORE_E_TRUNCATED :
					      sb_ask_keeper(&errand);

	if (!status && memcmp(opened.digest, digest, RM_DIGEST_SIZE) != 0)
		status = RUSHMORE_E_WRONG_CONTENT;
	core_lock();
	status = status ?:
			  core_keep_locked(caller, &opened, opened.voucher.ends);
	core_unlock();
	hal_wipe(&opened, sizeof(opened));
	return status;
}

enum rushmore_status rm_close(const struct rm_caller *caller,
			      const uint8_t digest[RM_DIGEST_SIZE])
{
	struct core_app *app = core_app(caller->slot);
	struct core_content *content;

	core_lock();
	content = core_find_content_locked(caller, digest);
	if (content && !--content->opens) {
		if (content->was_read)
			app->closed_ends = HAL_MIN(
				app->closed_ends ?: HAL_NEVER, content->ends);
		hal_wipe(content, sizeof(*content));
	}
	core_unlock();
	return content ? RUSHMORE_OK : RUSHMORE_E_NOT_OPEN;
}

enum rushmore_status rm_get_header(const struct rm_caller *caller,
				   const uint8_t digest[RM_DIGEST_SIZE],
				   struct rm_content_header *header)
{
	const struct core_content *content;

	core_lock();
	content = core_find_content_locked(caller, digest);
	if (content)
		*header = content->header;
	core_unlock();
	return content ? RUSHMORE_OK : RUSHMORE_E_NOT_OPEN;
}
