// SPDX-License-Identifier: BSD-2-Clause
/*
 * Blurs a region with a box, whose radius is the fifth argument. Past its edges the
 * region's own edge repeats, so nothing from outside it comes in.
 */
#include "region.h"

#define USUAL_RADIUS 16
#define MOST_RADIUS 255
#define ONE (1U << 24)

static uint8_t across[3 * DARKROOM_PIECE_PIXELS];
static uint32_t sums[3 * DARKROOM_MAX_SIDE];

static int32_t radius_of(const struct darkroom_work *work)
{
	return work->arguments[4] ?: USUAL_RADIUS;
}

bool darkroom_measure(struct darkroom_work *work)
{
	return has_region(work) && radius_of(work) > 0 &&
	       radius_of(work) <= MOST_RADIUS && darkroom_takes(work, 5);
}

static struct darkroom_rect grown(struct darkroom_rect rect, int32_t by)
{
	return (struct darkroom_rect){ rect.x - by, rect.y - by,
				       rect.width + 2 * by,
				       rect.height + 2 * by };
}

void darkroom_trace(struct darkroom_work *work)
{
	const struct darkroom_rect part =
		overlap(region_of(work), work->wanted);
	const struct darkroom_rect whole = { 0, 0, work->input.width,
					     work->input.height };

	if (part.width && part.height)
		work->needed =
			overlap(grown(work->wanted, radius_of(work)), whole);
}

/* `from` is the first of `count` pixels, and the first that is wanted is number `start`. */
static void blur_row(uint8_t *to, int32_t width, const uint8_t *from,
		     int32_t count, int32_t start, int32_t radius)
{
	const uint32_t weight = ONE / (2 * radius + 1);

	for (int colour = 0; colour < 3; colour++, from++) {
		uint32_t sum = 0;

		for (int32_t x = start - radius; x < start + radius; x++)
			sum += from[3 * clamp(x, 0, count - 1)];
		for (int32_t x = 0; x < width; x++) {
			sum += from[3 *
				    clamp(start + x + radius, 0, count - 1)];
			to[3 * x + colour] =
				(uint8_t)((sum * weight + ONE / 2) / ONE);
			sum -= from[3 *
				    clamp(start + x - radius, 0, count - 1)];
		}
	}
}

static void blur_down(uint8_t *restrict to, const uint8_t *restrict entering,
		      const uint8_t *restrict leaving, size_t size,
		      uint32_t weight)
{
	for (size_t i = 0; i < size; i++) {
		const uint32_t sum = sums[i] + entering[i];

		to[i] = (uint8_t)((sum * weight + ONE / 2) / ONE);
		sums[i] = sum - leaving[i];
	}
}

static void blur(const struct darkroom_work *work, struct darkroom_rect part)
{
	const int32_t radius = radius_of(work);
	const struct darkroom_rect seen =
		overlap(grown(part, radius), region_of(work));
	const int32_t first = part.y - seen.y, last = seen.height - 1;
	const size_t row = 3U * part.width;

	for (int32_t y = 0; y <= last; y++)
		blur_row(across + y * row, part.width,
			 work->from +
				 offset_in(work->needed, seen.x, seen.y + y),
			 seen.width, part.x - seen.x, radius);
	memset(sums, 0, row * sizeof(*sums));
	for (int32_t y = first - radius; y < first + radius; y++)
		for (size_t i = 0; i < row; i++)
			sums[i] += across[clamp(y, 0, last) * row + i];
	for (int32_t y = first; y < first + part.height; y++)
		blur_down(work->to +
				  offset_in(work->wanted, part.x, seen.y + y),
			  across + clamp(y + radius, 0, last) * row,
			  across + clamp(y - radius, 0, last) * row, row,
			  ONE / (2 * radius + 1));
}

void darkroom_apply(const struct darkroom_work *work)
{
	const struct darkroom_rect wanted = work->wanted,
				   part = overlap(region_of(work), wanted);

	for (int32_t y = wanted.y; y < wanted.y + wanted.height; y++)
		memcpy(work->to + offset_in(wanted, wanted.x, y),
		       work->from + offset_in(work->needed, wanted.x, y),
		       3U * wanted.width);
	if (part.width && part.height)
		blur(work, part);
}

DARKROOM_TRANSFORM
