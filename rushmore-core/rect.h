/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CORE_RECT_H
#define CORE_RECT_H

#include <hal/util.h>
#include <stdbool.h>
#include <stdint.h>

/* `right` and `bottom` are just outside it. */
struct core_rect {
	int32_t left, top, right, bottom;
};

static inline bool core_rect_is_empty(struct core_rect rect)
{
	return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline bool core_rect_contains(struct core_rect outer,
				      struct core_rect inner)
{
	return outer.left <= inner.left && outer.top <= inner.top &&
	       outer.right >= inner.right && outer.bottom >= inner.bottom;
}

static inline struct core_rect core_rect_overlap(struct core_rect a,
						 struct core_rect b)
{
	return (struct core_rect){ HAL_MAX(a.left, b.left),
				   HAL_MAX(a.top, b.top),
				   HAL_MIN(a.right, b.right),
				   HAL_MIN(a.bottom, b.bottom) };
}

static inline struct core_rect core_rect_around(struct core_rect a,
						struct core_rect b)
{
	return (struct core_rect){ HAL_MIN(a.left, b.left),
				   HAL_MIN(a.top, b.top),
				   HAL_MAX(a.right, b.right),
				   HAL_MAX(a.bottom, b.bottom) };
}

#endif
