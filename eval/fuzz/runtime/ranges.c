// SPDX-License-Identifier: BSD-2-Clause
/* Questions about a range of memory, from which the rules are made. */
#include "harness.h"

void ranges_add(struct ranges *ranges, uint32_t start, uint64_t size)
{
	if (ranges->count && ranges->list[ranges->count - 1].end == start) {
		ranges->list[ranges->count - 1].end += size;
		return;
	}
	/* Those of a call are never so many; of its reads, the oldest will do. */
	if (ranges->count < FUZZ_COUNT(ranges->list))
		ranges->list[ranges->count++] =
			(struct range){ start, start + size };
}

bool ranges_hold(const struct ranges *ranges, uint32_t at, uint32_t size)
{
	for (unsigned int i = 0; i < ranges->count; i++)
		if (at >= ranges->list[i].start &&
		    at + size <= ranges->list[i].end)
			return true;
	return false;
}

bool ranges_overlap(const struct ranges *ranges, uint32_t at, uint32_t size)
{
	for (unsigned int i = 0; i < ranges->count; i++)
		if (at < ranges->list[i].end &&
		    at + size > ranges->list[i].start)
			return true;
	return false;
}

bool has_marker(const void *bytes, size_t size, size_t run)
{
	return memmem(bytes, size, &(uint32_t){ MARKER_WORD }, run);
}

bool is_bounce(uint32_t address)
{
	return address >= RM_SHIELD_BOUNCE(0) && address < BOUNCE_END;
}

bool app_can_read(uint32_t address, uint32_t size)
{
	return address < RM_USER_END &&
	       memory_reach(address, size, RM_SHIELD_READ) == size;
}
