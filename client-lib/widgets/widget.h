/* SPDX-License-Identifier: BSD-2-Clause */
/* The objects behind rushmore/widget.h. They use only the public API. */
#ifndef RUSHMORE__WIDGETS_WIDGET_H
#define RUSHMORE__WIDGETS_WIDGET_H

#include "geometry.h"

struct rushmore_screen {
	/* In the order that the compositor stacks those of one z, front first. */
	struct rushmore_widget *widgets;
	struct rushmore_widget *touched;
	struct rushmore_touch landing; /* of the finger that is on that */
};

struct rushmore_widget {
	struct rushmore_screen *screen;
	struct rushmore_widget *next;
	struct rushmore_content *content;
	struct rushmore_layout layout;
	struct rushmore__placement placement;
	struct rushmore_surface *surface; /* NULL unless it is visible */
	bool is_button, pressed;
	int64_t settles_ns; /* a finger that lands before this was aimed at something else */

	/* While there is a surface, its own playback counts instead. */
	struct rushmore_playback playback;
	double fps;
	bool loop;
};

enum rushmore_status rushmore__widget_press(struct rushmore_widget *widget,
					    bool pressed);

#endif
