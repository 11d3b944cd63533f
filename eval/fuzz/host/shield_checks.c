// SPDX-License-Identifier: BSD-2-Clause
/* What RM_SHIELD_CHECK must answer, and what it must then have done. */
#include <string.h>

#include "descriptor_rule.h"
#include "shield.h"

#define PAGE_BLOCKS (PAGE / 64 + 1) /* with the padding */
#define MOST_BLOCKS_AT_ONCE (PAGE_BLOCKS / 4 + 1)

/* The call holds the lock, so there is one at a time. */
static FUZZ_RESET struct check {
	struct fuzz_space *space;
	uint32_t address, number, entry;
	bool is_code, is_valid, matches, was_known, had_room;
	unsigned int file_page;
	size_t blocks;
} check;

void fuzz_sha256_blocks(uint32_t state[8], const void *blocks, size_t count)
{
	struct fuzz_space *space = check.space;
	const size_t offset = (uintptr_t)blocks - (uintptr_t)hal_shield_window;

	RULE(space && check.is_valid && !check.was_known);
	if (offset < RM_SHIELD_RAM_SIZE && !(offset % PAGE))
		space->hashing =
			(struct fuzz_hashing){ offset / PAGE, check.number,
					       check.matches, 0 };
	RULE(space->hashing.page && space->hashing.number == check.number);
	space->hashing.blocks += count;
	check.blocks += count;
	RULE(check.blocks <= MOST_BLOCKS_AT_ONCE);
	hal_sha256_blocks(state, blocks, count);
	if (space->hashing.blocks == PAGE_BLOCKS && space->hashing.matches)
		fuzz_note_known(space->hashing.page, check.file_page);
}

void fuzz_begin_check(unsigned int slot, const uint32_t *r)
{
	struct fuzz_space *space = &fuzz_spaces[slot];
	const struct fuzz_list *list = space->origin.list;
	const uint32_t entry = fuzz_translate(slot, r[0]);

	check = (struct check){
		.space = space,
		.address = r[0],
		.number = r[1],
		.is_code = r[2],
		.entry = entry,
		.had_room = mon_counters.shield_pages < MON_PAGES - 1,
		.is_valid = list && r[1] < FUZZ_LIST_HASHES &&
			    r[1] < (r[2] ? list->head.code_pages :
					   list->head.pages) &&
			    !(r[0] % PAGE) && r[0] < RM_SHIELD_PRIVATE_END &&
			    BIT_OF(entry, 5) &&
			    !fuzz_is_fixed(&space->origin, r[0]),
	};
	if (!check.is_valid)
		return;
	check.file_page = fuzz_file_page_of(list->hashes[r[1]]);
	check.matches = !memcmp(fuzz_shield_ram(entry & -PAGE),
				fuzz_file_page(check.file_page), PAGE);
	check.was_known = fuzz_known_page(check.file_page);
}

/* The verdict is on the bytes that were there when the hashing began. */
static uint32_t expected_result(void)
{
	const struct fuzz_hashing *hashing = &check.space->hashing;

	if (!check.is_valid)
		return RM_INVALID;
	if (check.was_known)
		return check.matches ? RM_OK : RM_DENIED;
	RULE(check.blocks || !check.had_room);
	return check.blocks && hashing->blocks == PAGE_BLOCKS &&
			       !hashing->matches ?
		       RM_DENIED :
		       RM_BUSY;
}

void fuzz_end_check(uint32_t result)
{
	const uint32_t entry =
		fuzz_translate(check.space - fuzz_spaces, check.address);

	RULE(result == expected_result());
	if (result == RM_OK) {
		RULE((entry - RM_SHIELD_RAM_BASE) / PAGE ==
		     fuzz_known_page(check.file_page));
		RULE(BIT_OF(entry, 5) && BIT_OF(entry, 0) != check.is_code);
	} else {
		RULE(entry == check.entry);
	}
	if (check.space->hashing.blocks == PAGE_BLOCKS)
		check.space->hashing = (struct fuzz_hashing){ 0 };
	check.space = NULL;
}
