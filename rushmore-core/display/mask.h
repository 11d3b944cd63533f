/* SPDX-License-Identifier: BSD-2-Clause */
/* Decisions with no branch. A mask is all ones for yes, and zero for no. */
#ifndef CORE_MASK_H
#define CORE_MASK_H

#include <stdint.h>

static inline uint32_t core_mask_below(uint32_t a, uint32_t b)
{
	uint32_t mask = (uint32_t)(((uint64_t)a - b) >> 32);

	/* The compiler must not see that it has only two values. */
	__asm__("" : "+r"(mask));
	return mask;
}

static inline uint32_t core_mask_equal(uint32_t a, uint32_t b)
{
	return core_mask_below(a ^ b, 1);
}

static inline uint32_t core_choose(uint32_t mask, uint32_t yes, uint32_t no)
{
	return no ^ ((yes ^ no) & mask);
}

#endif
