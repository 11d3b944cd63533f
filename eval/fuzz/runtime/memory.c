// SPDX-License-Identifier: BSD-2-Clause
/* The process's pages and their rights. A page is zeros until it is written. */
#include "harness.h"

#define FRAMES 4096
#define MOST_SCRIBBLED 512
/* The monitor changes no more in one call. */
#define CHUNK 0x400000U

static uint8_t rights[PAGES];
/* Frame 0 is the zeros. */
static uint16_t frame_of[PAGES], frames_used;
static uint8_t frames[FRAMES][PAGE] KEPT;

static uint8_t *bytes_at(uint32_t address, bool is_write)
{
	uint16_t *frame = &frame_of[address / PAGE];

	if (is_write && !*frame) {
		if (frames_used == FRAMES - 1)
			end_input();
		*frame = ++frames_used;
		memset(frames[*frame], 0, PAGE);
	}
	return frames[*frame] + address % PAGE;
}

void memory_get(void *to, uint32_t from, uint32_t size)
{
	for (uint32_t done = 0, part; done < size; done += part) {
		part = HAL_MIN(size - done, PAGE - (from + done) % PAGE);
		memcpy((uint8_t *)to + done, bytes_at(from + done, false),
		       part);
	}
}

void memory_put(uint32_t to, const void *from, uint32_t size)
{
	for (uint32_t done = 0, part; done < size; done += part) {
		part = HAL_MIN(size - done, PAGE - (to + done) % PAGE);
		memcpy(bytes_at(to + done, true), (const uint8_t *)from + done,
		       part);
	}
}

uint32_t peek(uint32_t address)
{
	uint32_t word;

	memory_get(&word, address, sizeof(word));
	return word;
}

void poke(uint32_t address, uint32_t word)
{
	memory_put(address, &word, sizeof(word));
}

void memory_mark(uint32_t to, uint32_t size)
{
	for (uint32_t part; size; to += part, size -= part) {
		part = HAL_MIN(size, PAGE - to % PAGE);
		memset(bytes_at(to, true), MARKER, part);
	}
}

void memory_scribble(uint32_t to, uint64_t size)
{
	uint8_t bytes[MOST_SCRIBBLED];
	uint32_t state = fuzz_byte(step);

	size = HAL_MIN(size, sizeof(bytes));
	for (size_t i = 0; i < size; i++) {
		state = state * 1103515245 + 12345;
		bytes[i] = state >> 24 == MARKER ? 0 : state >> 24;
	}
	memory_put(to, bytes, size);
}

uint32_t memory_rights(uint32_t address)
{
	return rights[address / PAGE];
}

void memory_set_rights(uint32_t start, uint32_t end, uint32_t wanted)
{
	if (wanted & RM_SHIELD_WRITE)
		wanted |= RM_SHIELD_READ;
	memset(rights + start / PAGE, wanted, (end - start) / PAGE);
}

uint32_t memory_reach(uint32_t address, uint32_t size, uint32_t right)
{
	uint32_t at = address;

	while (at - address < size && memory_rights(at) & right)
		at = (at + PAGE) & -PAGE;
	return HAL_MIN(at - address, size);
}

static bool is_private(uint32_t start, uint64_t end)
{
	return !(start % PAGE) && !(end % PAGE) && start < end &&
	       ((start >= RM_SHIELD_PRIVATE_START &&
		 end <= RM_SHIELD_PRIVATE_END) ||
		(start >= RM_SHIELD_START_PAGE &&
		 end <= RM_SHIELD_BLOCKS + THREADS * RM_SHIELD_BLOCK_SIZE));
}

static void swap(uint32_t one, uint32_t other)
{
	const uint16_t frame = frame_of[one];
	const uint8_t right = rights[one];

	RULE(!((right | rights[other]) & CODE));
	frame_of[one] = frame_of[other];
	rights[one] = rights[other];
	frame_of[other] = frame;
	rights[other] = right;
}

uint32_t memory_change(enum rm_shield_call how, const uint32_t *args)
{
	const uint32_t start = args[0];
	const uint32_t end = HAL_MIN(args[1], (start + CHUNK) & -CHUNK);

	RULE(is_private(start, args[1]));
	if (how == RM_SHIELD_SWAP) {
		RULE(is_private(args[2], (uint64_t)args[2] + args[1] - start));
		for (uint32_t i = 0; i < (end - start) / PAGE; i++)
			swap(start / PAGE + i, args[2] / PAGE + i);
		return end;
	}
	if (memory_rights(start) & CODE)
		return start + PAGE;
	RULE(end <= APP_CODE || start >= APP_CODE_END);
	if (how != RM_SHIELD_DISCARD)
		memory_set_rights(start, end,
				  how == RM_SHIELD_PROTECT ? args[2] : 0);
	if (how != RM_SHIELD_PROTECT)
		memset(frame_of + start / PAGE, 0,
		       (end - start) / PAGE * sizeof(*frame_of));
	return end;
}
