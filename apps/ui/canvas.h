/* SPDX-License-Identifier: BSD-2-Clause */
/* Anti-aliased drawing on XRGB8888. Colours are 0xAARRGGBB. */
#ifndef UI_CANVAS_H
#define UI_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

#define WIDTH 1280
#define HEIGHT 800
#define WHOLE_PANEL ((struct box){ 0, 0, WIDTH, HEIGHT })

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

struct canvas {
	uint32_t (*pixels)[WIDTH];
	struct box clip; /* on the panel; nothing is drawn outside it */
};

/* These two end the program if they fail. */
struct canvas new_canvas(void);
struct canvas map_framebuffer(void);

struct box overlap(struct box a, struct box b);
struct box inset(struct box box, int by);
struct point centre_of(struct box box);
bool contains(struct box box, int x, int y);

uint32_t mix(uint32_t from, uint32_t to, unsigned int in_256ths);
void blend(struct canvas *canvas, int x, int y, uint32_t colour,
	   unsigned int coverage_in_256ths);
void copy_box(struct canvas *to, const struct canvas *from, struct box box);
void fill(struct canvas *canvas, struct box box, uint32_t colour);
void fill_rounded(struct canvas *canvas, struct box box, int radius,
		  uint32_t colour);
void draw_line(struct canvas *canvas, struct point from, struct point to,
	       struct pen pen);
void draw_disc(struct canvas *canvas, struct point centre, float diameter,
	       uint32_t colour);

#endif
