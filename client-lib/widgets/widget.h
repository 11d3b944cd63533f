/* SPDX-License-Identifier: BSD-2-Clause */
/* The objects behind rushmore/widget.h. They use only the public API. */
#ifndef RUSHMORE_WIDGET_INTERNAL_H
#define RUSHMORE_WIDGET_INTERNAL_H

#include <rushmore/widget.h>

struct rushmore_screen {
	/* In the order that the compositor stacks those of one z, front first. */
	struct rushmore_widget *widgets;
	struct rushmore_widget *touched;
};

/* What a layout comes to, for one content. */
struct rm_placement {
	struct rushmore_view view;
	struct rushmore_rect picture;
	bool visible;
};

struct rushmore_widget {
	struct rushmore_screen *screen;
	struct rushmore_widget *next;
	struct rushmore_content *content;
	struct rushmore_layout layout;
	struct rm_placement placement;
	struct rushmore_surface *surface; /* NULL unless it is visible */
	bool is_button, pressed;

	/* While there is a surface, its own playback counts instead. */
	struct rushmore_playback playback;
	double fps;
	bool loop;
};

/* widget.c */
enum rushmore_status rm_widget_press(struct rushmore_widget *widget,
				     bool pressed);

/* widget_geometry.c */
enum rushmore_status rm_widget_place(const struct rushmore_info *info,
				     const struct rushmore_layout *layout,
				     struct rm_placement *placement);
/* From the rectangle's corner. A point too far off to subtract is drawn in. */
struct rushmore_point rm_widget_offset(struct rushmore_rect rect,
				       struct rushmore_point point);
bool rm_widget_contains(struct rushmore_rect rect, struct rushmore_point point);

#endif
