// SPDX-License-Identifier: BSD-2-Clause
/* The replay window: a ring of words, in the manner of RFC 6479. */
#include "channel.h"

#define WORD_BITS 32

static uint32_t *word_of(struct ch_window *window, uint64_t block)
{
	return &window->seen[block % CH_WINDOW_WORDS];
}

static void slide(struct ch_window *window, uint64_t counter)
{
	uint64_t block = window->highest / WORD_BITS;
	uint64_t ahead = counter / WORD_BITS - block;

	for (uint32_t i = 1; i <= ahead && i <= CH_WINDOW_WORDS; i++)
		*word_of(window, block + i) = 0;
	window->highest = counter;
}

bool ch_window_accept(struct ch_window *window, uint64_t counter)
{
	uint32_t bit = 1U << counter % WORD_BITS;
	uint32_t *word = word_of(window, counter / WORD_BITS);

	if (!counter || counter > RM_WIRE_LAST_COUNTER)
		return false;
	if (counter > window->highest)
		slide(window, counter);
	else if (window->highest - counter >= RM_WIRE_WINDOW || (*word & bit))
		return false;

	*word |= bit;
	return true;
}
