/* SPDX-License-Identifier: BSD-2-Clause */
/* What an overlay buffer held when it was handed to the display. */
#ifndef CORE_SCENE_H
#define CORE_SCENE_H

#include "../app.h"

struct core_layer {
	const struct core_surface *surface; /* which may have changed since */
	struct rm_frame_id frame;
	struct rm_view view;
	struct core_rect visible;
	uint64_t ends;
	uint8_t owner, is_shielded;
	int32_t next_row; /* to wipe, once it has ended */
};

struct core_scene {
	/* The second is since when its top layer has been that, where it is. */
	uint64_t queued_at, steady_since;
	size_t count;
	struct core_layer
		layers[RM_MAX_CALLERS * RM_MAX_SURFACES]; /* bottom up */
};

/*
 * The topmost layer at the top left corner of `*cell` that outlasts `time`, or
 * NULL. Shrinks the cell towards that corner until the answer holds for it all.
 */
const struct core_layer *core_scene_top(const struct core_scene *scene,
					uint64_t time, struct core_rect *cell);

/* How many of a layer's pixels no other covers. */
uint32_t core_scene_uncovered(const struct core_scene *scene,
			      const struct core_layer *layer);

#endif
