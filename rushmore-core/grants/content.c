// SPDX-License-Identifier: BSD-2-Clause
/* Checks a header and its grant, and keeps the content's key. */
#include "content.h"

#include <string.h>
#include <trust/cipher.h>
#include <trust/hpke.h>
#include <trust/keys.h>
#include <trust/memory.h>
#include <trust/signed.h>

static bool is_zero(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (((const uint8_t *)bytes)[i])
			return false;
	return true;
}

static bool in_range(size_t value, size_t limit)
{
	return value >= 1 && value <= limit;
}

static bool has_good_size(const struct rm_content_header *header)
{
	return in_range(header->width, RM_CONTENT_MAX_SIDE) &&
	       in_range(header->height, RM_CONTENT_MAX_SIDE) &&
	       in_range(header->frame_count, RM_CONTENT_MAX_FRAMES) &&
	       in_range(rm_frame_size(header), RM_CONTENT_MAX_FRAME_SIZE);
}

static bool has_good_window(const struct rm_content_header *header)
{
	if (header->format == RM_FORMAT_GREY8 && header->window_high > 255)
		return false;
	if (header->format == RM_FORMAT_GREY8 ||
	    header->format == RM_FORMAT_GREY16)
		return header->window_low < header->window_high;
	return !header->window_low && !header->window_high;
}

static bool is_consistent(const struct rm_content_header *header)
{
	bool pairs = header->format == RM_FORMAT_PAIRS;

	return pairs == (header->cipher == RM_CIPHER_VISUAL) &&
	       !(pairs && header->height % 2) && has_good_window(header) &&
	       header->slice_count &&
	       header->frame_count % header->slice_count == 0 &&
	       (!header->file_size || header->format == RM_FORMAT_FILE) &&
	       !(header->flags & ~(pairs ? 0 : RM_CONTENT_READABLE));
}

enum rushmore_status core_check_header(const struct rm_content_header *header)
{
	if (header->magic != RM_CONTENT_MAGIC)
		return RUSHMORE_E_NOT_SEALED;
	if (header->version != RM_CONTENT_VERSION ||
	    !tr_cipher(header->cipher) || !rm_row_size(header->format, 1))
		return RUSHMORE_E_UNKNOWN_FORMAT;
	if (!has_good_size(header))
		return RUSHMORE_E_BAD_SIZE;
	return is_consistent(header) ? RUSHMORE_OK : RUSHMORE_E_BAD_HEADER;
}

static enum rushmore_status check_signature(const struct rm_grant *grant)
{
	enum rushmore_status status;

	if (is_zero(grant, sizeof(*grant)))
		return RUSHMORE_E_NO_GRANT;
	if (grant->magic != RM_GRANT_MAGIC ||
	    grant->version != RM_GRANT_VERSION || grant->one != 1 ||
	    !is_zero(grant->zero, sizeof(grant->zero)))
		return RUSHMORE_E_BAD_GRANT;
	status = tr_check_signed(grant, sizeof(*grant), NULL);
	return status == RUSHMORE_E_BAD_SIGNATURE ? RUSHMORE_E_WRONG_SIGNER :
						    status;
}

/* The request, the header and the grant must all name the same content. */
static enum rushmore_status
check_binding(const struct rm_caller *caller, const uint8_t *wanted,
	      const struct rm_content_preamble *preamble)
{
	const struct rm_grant *grant = &preamble->grant;
	uint8_t digest[RM_DIGEST_SIZE];
	uint8_t device[HAL_KEY_SIZE];

	if (!hal_sha256(digest, &preamble->header, sizeof(preamble->header)) ||
	    !tr_device_public_key(device))
		return RUSHMORE_E_INTERNAL;
	if (memcmp(digest, wanted, sizeof(digest)) != 0 ||
	    memcmp(digest, grant->content, sizeof(digest)) != 0)
		return RUSHMORE_E_WRONG_CONTENT;
	if (memcmp(device, grant->device, sizeof(device)) != 0)
		return RUSHMORE_E_WRONG_DEVICE;
	if (!caller->anonymous &&
	    strncmp(caller->name, grant->app, RM_NAME_SIZE) != 0)
		return RUSHMORE_E_WRONG_APP;
	return RUSHMORE_OK;
}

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
				      const struct core_content *opened)
{
	struct core_content *contents = core_app(caller->slot)->contents;
	struct core_content *kept =
		core_find_content_locked(caller, opened->digest);

	if (kept) {
		if (kept->opens == UINT16_MAX)
			return RUSHMORE_E_TOO_MUCH_OPEN;
		kept->opens++;
		kept->ends = opened->ends;
		memcpy(kept->key, opened->key, sizeof(kept->key));
		if (kept->was_read)
			core_limit_reader_locked(caller->slot);
		return RUSHMORE_OK;
	}
	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++) {
		if (!contents[i].opens) {
			contents[i] = *opened;
			return RUSHMORE_OK;
		}
	}
	return RUSHMORE_E_TOO_MUCH_OPEN;
}

static enum rushmore_status
unwrap_and_keep(const struct rm_caller *caller,
		const struct rm_content_preamble *preamble)
{
	struct core_content opened = { .opens = 1,
				       .header = preamble->header,
				       .ends = HAL_NEVER };
	enum rushmore_status status = RUSHMORE_E_BAD_GRANT;

	memcpy(opened.digest, preamble->grant.content, RM_DIGEST_SIZE);
	if (tr_unwrap_key(opened.key, &preamble->grant)) {
		core_lock();
		status = core_keep_locked(caller, &opened);
		core_unlock();
	}
	hal_wipe(&opened, sizeof(opened));
	tr_wipe_stack();
	return status;
}

enum rushmore_status rm_open(const struct rm_caller *caller,
			     const uint8_t digest[RM_DIGEST_SIZE],
			     const void *sealed, size_t size)
{
	struct rm_content_preamble preamble;
	enum rushmore_status status;

	if (size < sizeof(preamble))
		return RUSHMORE_E_TRUNCATED;
	tr_copy(&preamble, sealed, sizeof(preamble));

	status = core_check_header(&preamble.header);
	if (!status)
		status = check_signature(&preamble.grant);
	if (!status)
		status = check_binding(caller, digest, &preamble);
	return status ? status : unwrap_and_keep(caller, &preamble);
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
