/* SPDX-License-Identifier: BSD-2-Clause */
/* A touch, as the secure world gives it to a shielded app or to Linux. */
#ifndef ABI_TOUCH_H
#define ABI_TOUCH_H

#include <abi/rights.h>

/* One more, held down for RM_DISMISS_MS, clears the overlay. */
#define RM_FINGERS 2
#define RM_DISMISS_MS 1000
/* For this long after a place has changed hands, a touch there is nobody's. */
#define RM_SETTLE_MS 250

#define RM_TOUCH_DOWN 1
#define RM_TOUCH_MOVE 2
#define RM_TOUCH_UP 3
#define RM_TOUCH_CANCEL 4 /* for every finger */

/* It travels in four registers, all zero if there is none. */
struct rm_touch {
	uint64_t ns; /* as RM_SHIELD_TIME gives it */
	uint16_t x, y;
	uint8_t phase, finger;
	/*
	 * 0 unless it began on a surface of this app's, when nobody else has it. Then 1, or
	 * for how long the surface under it has been in front of all others, in one place.
	 */
	uint16_t steady_ms;
};

#endif
