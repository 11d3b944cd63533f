// SPDX-License-Identifier: BSD-2-Clause
#include "canvas.h"

#include <err.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#define FRAMEBUFFER "/dev/fb0"
#define CANVAS_SIZE (sizeof(uint32_t) * WIDTH * HEIGHT)
#define RED_AND_BLUE 0xff00ff
#define GREEN 0x00ff00
#define OPAQUE 0xff000000

struct canvas new_canvas(void)
{
	struct canvas canvas = { calloc(HEIGHT, sizeof(*canvas.pixels)),
				 WHOLE_PANEL };

	if (!canvas.pixels)
		err(EXIT_FAILURE, "cannot make a canvas");
	return canvas;
}

struct canvas map_framebuffer(void)
{
	struct fb_var_screeninfo mode;
	int fd = open(FRAMEBUFFER, O_RDWR);
	void *screen;

	if (fd < 0 || ioctl(fd, FBIOGET_VSCREENINFO, &mode))
		err(EXIT_FAILURE, FRAMEBUFFER);
	if (mode.xres != WIDTH || mode.yres != HEIGHT ||
	    mode.bits_per_pixel != 32)
		errx(EXIT_FAILURE, FRAMEBUFFER " is not %dx%d at 32 bits",
		     WIDTH, HEIGHT);
	screen = mmap(NULL, CANVAS_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		      0);
	if (screen == MAP_FAILED)
		err(EXIT_FAILURE, FRAMEBUFFER);
	close(fd);
	return (struct canvas){ screen, WHOLE_PANEL };
}

struct box overlap(struct box a, struct box b)
{
	int left = MAX(a.x, b.x), top = MAX(a.y, b.y);
	int right = MIN(a.x + a.width, b.x + b.width);
	int bottom = MIN(a.y + a.height, b.y + b.height);

	if (right <= left || bottom <= top)
		return (struct box){ 0 };
	return (struct box){ left, top, right - left, bottom - top };
}

struct box inset(struct box box, int by)
{
	return (struct box){ box.x + by, box.y + by, box.width - 2 * by,
			     box.height - 2 * by };
}

struct point centre_of(struct box box)
{
	return (struct point){ (float)box.x + (float)box.width / 2,
			       (float)box.y + (float)box.height / 2 };
}

bool contains(struct box box, int x, int y)
{
	return x >= box.x && x < box.x + box.width && y >= box.y &&
	       y < box.y + box.height;
}

uint32_t mix(uint32_t from, uint32_t to, unsigned int in_256ths)
{
	unsigned int rest = 256 - in_256ths;
	uint32_t outer =
		(from & RED_AND_BLUE) * rest + (to & RED_AND_BLUE) * in_256ths;
	uint32_t green = (from & GREEN) * rest + (to & GREEN) * in_256ths;

	return (outer >> 8 & RED_AND_BLUE) | (green >> 8 & GREEN);
}

void blend(struct canvas *canvas, int x, int y, uint32_t colour,
	   unsigned int coverage)
{
	if (coverage && contains(canvas->clip, x, y))
		canvas->pixels[y][x] =
			mix(canvas->pixels[y][x], colour,
			    coverage * ((colour >> 24) + 1) >> 8);
}

/* Of a pixel whose centre is at (x, y) from that of a disc, in 256ths. */
static unsigned int disc_coverage(float x, float y, float radius)
{
	float square = x * x + y * y;

	if (square >= (radius + 0.5f) * (radius + 0.5f))
		return 0;
	if (radius > 0.5f && square <= (radius - 0.5f) * (radius - 0.5f))
		return 256;
	return (unsigned int)(256 * (radius + 0.5f - sqrtf(square)));
}

void copy_box(struct canvas *to, const struct canvas *from, struct box box)
{
	box = overlap(box, to->clip);
	for (int y = box.y; y < box.y + box.height; y++)
		memcpy(&to->pixels[y][box.x], &from->pixels[y][box.x],
		       (size_t)box.width * sizeof(uint32_t));
}

void fill(struct canvas *canvas, struct box box, uint32_t colour)
{
	unsigned int alpha = (colour >> 24) + 1;

	box = overlap(box, canvas->clip);
	for (int y = box.y; y < box.y + box.height; y++) {
		uint32_t *row = &canvas->pixels[y][box.x];

		if (colour >= OPAQUE && y > box.y)
			memcpy(row, row - WIDTH, box.width * sizeof(*row));
		else
			for (int x = 0; x < box.width; x++)
				row[x] = mix(row[x], colour, alpha);
	}
}

/* The row that is `depth` from the top, and its like at the bottom. */
static void fill_corner_rows(struct canvas *canvas, struct box box, int radius,
			     int depth, uint32_t colour)
{
	const int rows[] = { box.y + depth, box.y + box.height - 1 - depth };

	for (int i = 0; i < 2; i++) {
		int x = 0;

		for (; x < radius; x++) {
			unsigned int coverage = disc_coverage(
				(float)(radius - x) - 0.5f,
				(float)(radius - depth) - 0.5f, (float)radius);

			if (coverage == 256)
				break;
			blend(canvas, box.x + x, rows[i], colour, coverage);
			blend(canvas, box.x + box.width - 1 - x, rows[i],
			      colour, coverage);
		}
		fill(canvas,
		     (struct box){ box.x + x, rows[i], box.width - 2 * x, 1 },
		     colour);
	}
}

void fill_rounded(struct canvas *canvas, struct box box, int radius,
		  uint32_t colour)
{
	radius = MIN(radius, MIN(box.width, box.height) / 2);
	for (int depth = 0; depth < radius; depth++)
		fill_corner_rows(canvas, box, radius, depth, colour);
	box.y += radius;
	box.height -= 2 * radius;
	fill(canvas, box, colour);
}

static float clamp01(float value)
{
	return value < 0 ? 0 : value > 1 ? 1 : value;
}

/* As a number of the canvas's, however far off it the place is. */
static int within(float place, int first, int length)
{
	return (int)fminf(fmaxf(place, (float)first),
			  (float)(first + length - 1));
}

void draw_line(struct canvas *canvas, struct point from, struct point to,
	       struct pen pen)
{
	const struct box clip = canvas->clip;
	struct point along = { to.x - from.x, to.y - from.y };
	float scale = 1 / (along.x * along.x + along.y * along.y + 1e-6f);
	float reach = pen.width / 2 + 0.5f;
	float rise = fabsf(along.y) < 1e-3f ? 1e-3f : along.y;
	int bottom = within(fmaxf(from.y, to.y) + reach, clip.y, clip.height);

	for (int y = within(fminf(from.y, to.y) - reach, clip.y, clip.height);
	     y <= bottom; y++) {
		float dy = (float)y + 0.5f - from.y;
		/* The part of the line that can reach this row. */
		float one = from.x + along.x * clamp01((dy - reach) / rise);
		float other = from.x + along.x * clamp01((dy + reach) / rise);
		int right =
			within(fmaxf(one, other) + reach, clip.x, clip.width);

		for (int x = within(fminf(one, other) - reach, clip.x,
				    clip.width);
		     x <= right; x++) {
			float dx = (float)x + 0.5f - from.x;
			float t =
				clamp01((dx * along.x + dy * along.y) * scale);

			blend(canvas, x, y, pen.colour,
			      disc_coverage(dx - t * along.x, dy - t * along.y,
					    pen.width / 2));
		}
	}
}

void draw_disc(struct canvas *canvas, struct point centre, float diameter,
	       uint32_t colour)
{
	draw_line(canvas, centre, centre, (struct pen){ colour, diameter });
}
