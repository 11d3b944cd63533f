// SPDX-License-Identifier: BSD-2-Clause
/* The negative. */
#include "each_pixel.h"

static inline uint8x16x3_t change(uint8x16x3_t rgb)
{
	return (uint8x16x3_t){ { ~rgb.val[0], ~rgb.val[1], ~rgb.val[2] } };
}

DARKROOM_TRANSFORM
