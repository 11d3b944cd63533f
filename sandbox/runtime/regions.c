// SPDX-License-Identifier: BSD-2-Clause
/* A sorted array, in which no two neighbours are alike. */
#include "regions.h"

#define MOST_REGIONS 16384
/* A call splits a region at each end of at most two ranges. */
#define MOST_NEW_IN_A_CALL 8

static struct rt_region regions[MOST_REGIONS];
static unsigned int count;

static unsigned int index_from(uint32_t address)
{
	unsigned int low = 0, high = count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (regions[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

const struct rt_region *rt_region_from(uint32_t address)
{
	unsigned int i = index_from(address);

	return i < count ? &regions[i] : NULL;
}

const struct rt_region *rt_region_at(uint32_t address)
{
	const struct rt_region *region = rt_region_from(address);

	return region && region->start <= address ? region : NULL;
}

bool rt_is_free(uint32_t start, uint32_t end)
{
	const struct rt_region *region = rt_region_from(start);

	return !region || region->start >= end;
}

bool rt_is_mapped(uint32_t start, uint32_t end)
{
	for (unsigned int i = index_from(start); start < end; i++) {
		if (i == count || regions[i].start > start)
			return false;
		start = regions[i].end;
	}
	return true;
}

bool rt_is_fixed(uint32_t start, uint32_t end)
{
	for (unsigned int i = index_from(start);
	     i < count && regions[i].start < end; i++)
		if (regions[i].kind == RT_CODE || regions[i].kind == RT_LENT)
			return true;
	return false;
}

uint32_t rt_find_room(uint32_t size, uint32_t low, uint32_t high)
{
	unsigned int i = index_from(high);

	if (i < count)
		high = HAL_MIN(high, regions[i].start);
	for (; high > low && high - low >= size; high = regions[--i].start)
		if (!i || regions[i - 1].end <= high - size)
			return high - size;
	return 0;
}

bool rt_regions_can_change(void)
{
	return count + MOST_NEW_IN_A_CALL <= MOST_REGIONS;
}

/* Puts `added` regions in place of those from `first` up to `last`. */
static void splice(unsigned int first, unsigned int last,
		   const struct rt_region *with, unsigned int added)
{
	const unsigned int after = count - last, to = first + added;

	if (to > last)
		for (unsigned int i = after; i--;)
			regions[to + i] = regions[last + i];
	else if (to < last)
		for (unsigned int i = 0; i < after; i++)
			regions[to + i] = regions[last + i];
	for (unsigned int i = 0; i < added; i++)
		regions[first + i] = with[i];
	count = to + after;
}

static void append(struct rt_region *list, unsigned int *size,
		   struct rt_region region)
{
	struct rt_region *last = *size ? &list[*size - 1] : NULL;

	if (region.kind == RT_UNMAPPED || region.start >= region.end)
		return;
	if (last && last->end == region.start && last->kind == region.kind &&
	    last->rights == region.rights)
		last->end = region.end;
	else
		list[(*size)++] = region;
}

void rt_set_region(struct rt_region region)
{
	/* Those that it overlaps or touches. */
	const unsigned int first =
		index_from(region.start ? region.start - 1 : 0);
	unsigned int last = first, size = 0;
	struct rt_region list[3], rest;

	while (last < count && regions[last].start <= region.end)
		last++;
	if (first < last) {
		rest = regions[first];
		rest.end = HAL_MIN(rest.end, region.start);
		append(list, &size, rest);
	}
	append(list, &size, region);
	if (first < last) {
		rest = regions[last - 1];
		rest.start = HAL_MAX(rest.start, region.end);
		append(list, &size, rest);
	}
	splice(first, last, list, size);
}
