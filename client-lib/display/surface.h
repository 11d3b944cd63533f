/* SPDX-License-Identifier: BSD-2-Clause */
/* Content on the panel, and how far it has played. */
#ifndef RUSHMORE__DISPLAY_SURFACE_H
#define RUSHMORE__DISPLAY_SURFACE_H

#include "ring.h"

struct rushmore_surface {
	struct rushmore *rm;
	struct rushmore_surface *next;
	uint32_t number;
	struct rushmore_content *content; /* NULL if it shows a canvas */
	struct rm_view view;
	struct rushmore__ring ring;

	struct rushmore_playback playback;
	bool loop;
	int64_t period_ns; /* 0 for the content's own timing */
	int64_t due_ns; /* when the next frame is */
};

enum rushmore_status
rushmore__show_frame_locked(struct rushmore_surface *surface, uint32_t frame,
			    uint32_t flags);
/* canvas.c */
enum rushmore_status rushmore__draw_locked(struct rushmore_surface *surface,
					   const struct rushmore_canvas *canvas,
					   const struct rushmore_rect *damage,
					   size_t count);

#endif
