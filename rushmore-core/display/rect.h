/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DISPLAY_RECT_H
#define DISPLAY_RECT_H

#include <stdbool.h>
#include <stdint.h>

#define RM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RM_MAX(a, b) ((a) > (b) ? (a) : (b))

/* `right` and `bottom` are just outside it. */
struct rm_rect {
	int32_t left, top, right, bottom;
};

static inline bool rm_rect_is_empty(struct rm_rect rect)
{
	return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline bool rm_rect_contains(struct rm_rect outer, struct rm_rect inner)
{
	return outer.left <= inner.left && outer.top <= inner.top &&
	       outer.right >= inner.right && outer.bottom >= inner.bottom;
}

static inline struct rm_rect rm_rect_overlap(struct rm_rect a, struct rm_rect b)
{
	return (struct rm_rect){ RM_MAX(a.left, b.left), RM_MAX(a.top, b.top),
				 RM_MIN(a.right, b.right),
				 RM_MIN(a.bottom, b.bottom) };
}

static inline struct rm_rect rm_rect_around(struct rm_rect a, struct rm_rect b)
{
	return (struct rm_rect){ RM_MIN(a.left, b.left), RM_MIN(a.top, b.top),
				 RM_MAX(a.right, b.right),
				 RM_MAX(a.bottom, b.bottom) };
}

#endif
