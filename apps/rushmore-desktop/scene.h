/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DESKTOP_SCENE_H
#define DESKTOP_SCENE_H

#include <stddef.h>

#include "canvas.h"

#define INK 0xffe8eefc
#define DIM_INK 0xff8fa0c4
#define TEAL 0xff3fe0c5
#define BLUE 0xff5aa2ff
#define VIOLET 0xffa98bff
#define CORAL 0xffff7d6b
#define AMBER 0xffffc45e

/* A part that moves. It draws only inside its box. */
struct widget {
	const char *title;
	struct box box;
	void (*draw_still)(struct canvas *canvas, struct box box);
	void (*draw)(struct canvas *canvas, struct box box, float seconds);
};

extern const struct widget widgets[];
extern const size_t widget_count;

/* All that does not move. */
void draw_backdrop(struct canvas *canvas);

#endif
