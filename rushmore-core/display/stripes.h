/* SPDX-License-Identifier: BSD-2-Clause */
/* Sets of a frame's stripes. */
#ifndef CORE_STRIPES_H
#define CORE_STRIPES_H

#include "../app.h"

static inline struct core_stripe_set core_stripe_range(size_t first,
						       size_t count)
{
	struct core_stripe_set set = { 0 };

	for (size_t i = first; i < first + count; i++)
		set.words[i / 32] |= 1U << (i % 32);
	return set;
}

static inline bool core_stripes_meet(const struct core_stripe_set *a,
				     const struct core_stripe_set *b)
{
	for (size_t i = 0; i < HAL_COUNT(a->words); i++)
		if (a->words[i] & b->words[i])
			return true;
	return false;
}

static inline void core_mark_stripes(struct core_stripe_set *set,
				     const struct core_stripe_set *which,
				     bool member)
{
	for (size_t i = 0; i < HAL_COUNT(set->words); i++)
		set->words[i] = member ? set->words[i] | which->words[i] :
					 set->words[i] & ~which->words[i];
}

#endif
