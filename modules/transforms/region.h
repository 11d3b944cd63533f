/* SPDX-License-Identifier: BSD-2-Clause */
/* For a transform whose first four arguments are X, Y, WIDTH and HEIGHT. */
#ifndef TRANSFORMS_REGION_H
#define TRANSFORMS_REGION_H

#include <rushmore/transform.h>
#include <string.h>

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
	return value < low ? low : value > high ? high : value;
}

static inline struct darkroom_rect region_of(const struct darkroom_work *work)
{
	const int32_t *given = work->arguments;

	return (struct darkroom_rect){ given[0], given[1], given[2], given[3] };
}

/* One that strays past the edge is refused: it may have been meant for another size. */
static inline bool has_region(const struct darkroom_work *work)
{
	const struct darkroom_rect region = region_of(work);

	return region.x >= 0 && region.y >= 0 && region.width > 0 &&
	       region.height > 0 &&
	       region.width <= work->input.width - region.x &&
	       region.height <= work->input.height - region.y;
}

/* A side is 0 if they do not meet. */
static inline struct darkroom_rect overlap(struct darkroom_rect a,
					   struct darkroom_rect b)
{
	const int32_t x = clamp(a.x, b.x, b.x + b.width),
		      y = clamp(a.y, b.y, b.y + b.height);

	return (struct darkroom_rect){
		x, y, clamp(a.x + a.width, x, b.x + b.width) - x,
		clamp(a.y + a.height, y, b.y + b.height) - y
	};
}

/* Of a pixel of the whole picture, within a piece. */
static inline size_t offset_in(struct darkroom_rect piece, int32_t x, int32_t y)
{
	return 3U * ((y - piece.y) * piece.width + x - piece.x);
}

#endif
