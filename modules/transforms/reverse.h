/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef TRANSFORMS_REVERSE_H
#define TRANSFORMS_REVERSE_H

#include <arm_neon.h>
#include <rushmore/transform.h>
#include <string.h>

/* A run of pixels, last first. */
static inline void reverse(uint8_t *to, const uint8_t *from, size_t count)
{
	for (from += 3 * count; count >= 8; count -= 8, to += 3 * 8) {
		const uint8x8x3_t rgb = vld3_u8(from -= 3 * 8);

		vst3_u8(to, ((uint8x8x3_t){ { vrev64_u8(rgb.val[0]),
					      vrev64_u8(rgb.val[1]),
					      vrev64_u8(rgb.val[2]) } }));
	}
	for (; count; count--, to += 3)
		memcpy(to, from -= 3, 3);
}

#endif
