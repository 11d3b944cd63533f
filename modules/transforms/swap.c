// SPDX-License-Identifier: BSD-2-Clause
/* Red for blue, and blue for red. */
#include "each_pixel.h"

static inline uint8x16x3_t change(uint8x16x3_t rgb)
{
	return (uint8x16x3_t){ { rgb.val[2], rgb.val[1], rgb.val[0] } };
}

DARKROOM_TRANSFORM
