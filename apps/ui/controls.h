/* SPDX-License-Identifier: BSD-2-Clause */
/* Controls keep no state: an app draws them again after each touch. */
#ifndef UI_CONTROLS_H
#define UI_CONTROLS_H

#include "window.h"

#define CARD_RADIUS 16

enum emphasis {
	PLAIN,
	PRIMARY,
	DISABLED
};

struct slider {
	struct box box;
	int least, most;
};

/* On the window's background. */
void draw_card(struct window *window, struct box box, uint32_t colour);

void draw_button(struct window *window, struct box box, enum emphasis emphasis,
		 const char *label);
void draw_icon_button(struct window *window, struct box box,
		      enum emphasis emphasis, enum icon icon);

void draw_slider(struct window *window, struct slider slider, int value);
/* The value that the touch picks, or `value` if the touch is elsewhere. */
int slide(const struct window *window, struct slider slider, int value);

/* An icon over a headline and its detail, in the middle of the box. */
void draw_notice(struct canvas *canvas, struct box box, enum icon icon,
		 uint32_t colour, const char *headline, const char *detail);

/* What Linux has in its framebuffer where the overlay shows a picture. */
void draw_placeholder(struct canvas *canvas, struct box box);

int clamp(int value, int least, int most);

#endif
