// SPDX-License-Identifier: BSD-2-Clause
/*
 * The only way in which a page becomes code after launch: its hash is in the
 * app's signed file list. A page is hashed once, for all apps.
 */
#include <hal/crypto.h>
#include <hal/defence.h>
#include <string.h>

#include "shield.h"

#define BLOCK 64U
/* What one call may hash, so that Linux keeps its interrupts. */
#define AT_ONCE 1024U

/* Hashes a copy, which the app cannot change meanwhile. False until it is done. */
static bool hash_some(struct mon_hashing *job, const void *bytes)
{
	static const uint32_t initial[8] = { 0x6a09e667, 0xbb67ae85, 0x3c6ef372,
					     0xa54ff53a, 0x510e527f, 0x9b05688c,
					     0x1f83d9ab, 0x5be0cd19 };
	/* FIPS 180-4: a one, zeros, and the page's size in bits. */
	static const uint8_t padding[BLOCK] = { 0x80, [BLOCK - 2] = 0x80 };
	uint8_t *copy = mon_page_bytes(job->page);

	if (!job->done) {
		hal_page_copy(copy, bytes);
		hal_page_publish_code(copy);
		memcpy(job->state, initial, sizeof(initial));
	}
	hal_sha256_blocks(job->state, copy + job->done, AT_ONCE / BLOCK);
	job->done += AT_ONCE;
	if (job->done < HAL_PAGE_SIZE)
		return false;
	hal_sha256_blocks(job->state, padding, 1);
	for (unsigned int i = 0; i < 8; i++)
		job->state[i] = __builtin_bswap32(job->state[i]);
	mon_counters.pages_hashed++;
	return true;
}

static uint32_t learn(struct mon_space *space, const void *bytes,
		      const uint32_t *hash)
{
	struct mon_hashing *job = &space->hashing;
	bool matches;

	if (!job->page && !(job->page = mon_page_take())) {
		mon_make_room(space);
		return RM_BUSY;
	}
	/* Another app may have finished the last one first. */
	if (job->hash != hash)
		job->done = 0;
	job->hash = hash;
	if (!hash_some(job, bytes))
		return RM_BUSY;
	matches = !memcmp(job->state, hash, sizeof(job->state)) ||
		  !RM_DEFENDS(listed_pages);
	if (matches)
		mon_page_name(job->page, hash);
	mon_page_drop(job->page);
	*job = (struct mon_hashing){ 0 };
	return matches ? RM_BUSY : RM_DENIED;
}

uint32_t mon_check_page(struct mon_space *space, uint32_t address,
			uint32_t number, bool is_code)
{
	const struct rm_file_list *list =
		mon_bytes_at(space, space->file_list, MON_FIXED);
	const uint32_t *hash = NULL, *bytes = NULL;
	mon_page_t page;

	if (list && number < (is_code ? list->code_pages : list->pages))
		hash = mon_bytes_at(space,
				    space->file_list +
					    (number + 1) * HAL_SHA256_SIZE,
				    MON_FIXED);
	if (!(address % HAL_PAGE_SIZE) &&
	    !mon_bytes_at(space, address, MON_FIXED))
		bytes = mon_bytes_at(space, address, RM_SHIELD_READ);
	if (!hash || !bytes)
		return RM_INVALID;
	page = mon_page_find(hash);
	if (!page)
		return learn(space, bytes, hash);
	if (bytes != mon_page_bytes(page) &&
	    !im_pages_equal(bytes, mon_page_bytes(page)))
		return RM_DENIED;
	mon_replace_page(space, address, page, is_code);
	return RM_OK;
}
