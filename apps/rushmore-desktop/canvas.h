/* SPDX-License-Identifier: BSD-2-Clause */
/* Anti-aliased drawing on XRGB8888. Colours are 0xAARRGGBB. */
#ifndef DESKTOP_CANVAS_H
#define DESKTOP_CANVAS_H

#include <stdint.h>

#define WIDTH 1280
#define HEIGHT 800

struct canvas {
	uint32_t pixels[HEIGHT][WIDTH];
};

struct box {
	int x, y, width, height;
};

struct point {
	float x, y;
};

struct pen {
	uint32_t colour;
	float width;
};

uint32_t mix(uint32_t from, uint32_t to, unsigned int in_256ths);
void copy_box(struct canvas *to, const struct canvas *from, struct box box);
void fill_rounded(struct canvas *canvas, struct box box, int radius,
		  uint32_t colour);
void draw_line(struct canvas *canvas, struct point from, struct point to,
	       struct pen pen);

/* Capitals, digits and a little punctuation. `size` is a capital's height. */
void draw_text(struct canvas *canvas, struct point top_left, float size,
	       uint32_t colour, const char *text);

#endif
