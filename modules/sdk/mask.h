/* SPDX-License-Identifier: BSD-2-Clause */
/* Decisions with no branch. A mask is all ones for yes, and zero for no. */
#ifndef RM__MASK_H
#define RM__MASK_H

#include <stdint.h>

static inline uint32_t mask_below(uint32_t a, uint32_t b)
{
	uint32_t mask = (uint32_t)(((uint64_t)a - b) >> 32);

	/* The compiler must not see that it has only two values. */
	__asm__("" : "+r"(mask));
	return mask;
}

static inline uint32_t mask_equal(uint32_t a, uint32_t b)
{
	return mask_below(a ^ b, 1);
}

static inline uint32_t choose(uint32_t mask, uint32_t yes, uint32_t no)
{
	return no ^ ((yes ^ no) & mask);
}

#endif
