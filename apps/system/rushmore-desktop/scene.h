/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DESKTOP_SCENE_H
#define DESKTOP_SCENE_H

#include <stddef.h>

#include "../../ui/text.h"
#include "../../ui/theme.h"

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
