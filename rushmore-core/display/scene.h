/* SPDX-License-Identifier: BSD-2-Clause */
/* What an overlay buffer held when it was handed to the display. */
#ifndef DISPLAY_SCENE_H
#define DISPLAY_SCENE_H

#include "internal.h"

struct rm_layer {
	const struct rm_surface *surface; /* which may have changed since */
	struct rm_frame_id frame;
	struct rm_view view;
	struct rm_rect visible;
	uint64_t ends;
	unsigned int owner;
	int32_t next_row; /* to wipe, once it has ended */
};

struct rm_scene {
	uint64_t queued_at;
	size_t count;
	struct rm_layer
		layers[RM_MAX_CALLERS * RM_MAX_SURFACES]; /* bottom up */
};

/*
 * The topmost layer at the top left corner of `*cell` that outlasts `time`, or
 * NULL. Shrinks the cell towards that corner until the answer holds for it all.
 */
const struct rm_layer *rm_scene_top(const struct rm_scene *scene, uint64_t time,
				    struct rm_rect *cell);

/* How many of a layer's pixels no other covers. */
uint32_t rm_scene_uncovered(const struct rm_scene *scene,
			    const struct rm_layer *layer);

/* receipt.c: the scene was on the panel between these times. */
void rm_tally_locked(const struct rm_scene *scene, uint64_t from,
		     uint64_t until);

#endif
