// SPDX-License-Identifier: BSD-2-Clause
#include "canvas.h"

#include <math.h>
#include <string.h>

#define RED_AND_BLUE 0xff00ff
#define GREEN 0x00ff00

uint32_t mix(uint32_t from, uint32_t to, unsigned int in_256ths)
{
	unsigned int rest = 256 - in_256ths;
	uint32_t outer =
		(from & RED_AND_BLUE) * rest + (to & RED_AND_BLUE) * in_256ths;
	uint32_t green = (from & GREEN) * rest + (to & GREEN) * in_256ths;

	return (outer >> 8 & RED_AND_BLUE) | (green >> 8 & GREEN);
}

static void blend(struct canvas *canvas, int x, int y, uint32_t colour,
		  unsigned int coverage)
{
	if (coverage && x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
		canvas->pixels[y][x] =
			mix(canvas->pixels[y][x], colour,
			    coverage * ((colour >> 24) + 1) >> 8);
}

static float clamp01(float value)
{
	return value < 0 ? 0 : value > 1 ? 1 : value;
}

/* Of a pixel whose centre is at (x, y) from that of a disc, in 256ths. */
static unsigned int disc_coverage(float x, float y, float radius)
{
	return (unsigned int)(256 *
			      clamp01(radius + 0.5f - sqrtf(x * x + y * y)));
}

void copy_box(struct canvas *to, const struct canvas *from, struct box box)
{
	for (int y = box.y; y < box.y + box.height; y++)
		memcpy(&to->pixels[y][box.x], &from->pixels[y][box.x],
		       (size_t)box.width * sizeof(uint32_t));
}

/* How many pixels `at` lies within a corner's radius of either end. */
static int depth_in_corner(int at, int length, int radius)
{
	return at < radius ? radius - at : at + 1 - (length - radius);
}

void fill_rounded(struct canvas *canvas, struct box box, int radius,
		  uint32_t colour)
{
	for (int y = 0; y < box.height; y++) {
		int down = depth_in_corner(y, box.height, radius);

		for (int x = 0; x < box.width; x++) {
			int across = depth_in_corner(x, box.width, radius);
			unsigned int coverage = 256;

			if (down > 0 && across > 0)
				coverage = disc_coverage((float)across - 0.5f,
							 (float)down - 0.5f,
							 (float)radius);
			blend(canvas, box.x + x, box.y + y, colour, coverage);
		}
	}
}

void draw_line(struct canvas *canvas, struct point from, struct point to,
	       struct pen pen)
{
	struct point along = { to.x - from.x, to.y - from.y };
	float scale = 1 / (along.x * along.x + along.y * along.y + 1e-6f);
	float reach = pen.width / 2 + 0.5f;
	int left = (int)(fminf(from.x, to.x) - reach);
	int right = (int)(fmaxf(from.x, to.x) + reach);
	int bottom = (int)(fmaxf(from.y, to.y) + reach);

	for (int y = (int)(fminf(from.y, to.y) - reach); y <= bottom; y++) {
		for (int x = left; x <= right; x++) {
			float dx = (float)x + 0.5f - from.x;
			float dy = (float)y + 0.5f - from.y;
			float t =
				clamp01((dx * along.x + dy * along.y) * scale);

			blend(canvas, x, y, pen.colour,
			      disc_coverage(dx - t * along.x, dy - t * along.y,
					    pen.width / 2));
		}
	}
}
