// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux can start, stall and end apps, and so could change what lies under a finger that
 * is already on its way. This remembers where that may just have happened.
 */
#include <string.h>

#include "touch.h"

#define SETTLE (RM_SETTLE_MS * HAL_TICKS_PER_MS)

static struct stirs {
	/* The second is of the time before `began`, so that neither grows for ever. */
	struct core_rect areas[2];
	uint64_t began, settles, is_new_until;
} stirs[RM_MAX_CALLERS];

void core_stir_held(const struct core_layer *layer, uint64_t now)
{
	struct stirs *it = &stirs[layer->owner];

	if (now >= it->began + SETTLE) {
		it->areas[1] =
			now < it->settles ? it->areas[0] : layer->visible;
		it->areas[0] = layer->visible;
		it->began = now;
	}
	it->areas[0] = core_rect_around(it->areas[0], layer->visible);
	it->settles = now + SETTLE;
}

static bool is_same(const struct core_layer *a, const struct core_layer *b)
{
	return a->surface == b->surface &&
	       !memcmp(&a->visible, &b->visible, sizeof(a->visible));
}

void core_compare_scenes_held(const struct core_scene *old,
			      struct core_scene *new, uint32_t shown)
{
	const uint64_t now = new->queued_at;
	const bool is_steady =
		old->count &&
		new->count &&is_same(&old->layers[old->count - 1],
				     &new->layers[new->count - 1]);

	for (size_t i = 0; i < HAL_MAX(old->count, new->count); i++) {
		if (i < HAL_MIN(old->count, new->count) &&
		    is_same(&old->layers[i], &new->layers[i]))
			continue;
		if (i < old->count)
			core_stir_held(&old->layers[i], now);
		if (i < new->count)
			core_stir_held(&new->layers[i], now);
		if (i < new->count && !(shown >> new->layers[i].owner & 1))
			stirs[new->layers[i].owner].is_new_until = now + SETTLE;
	}
	new->steady_since = is_steady ? old->steady_since : now;
}

bool core_is_unsettled_held(struct core_rect where, uint32_t own, uint64_t now)
{
	for (const struct stirs *it = stirs; it < stirs + RM_MAX_CALLERS;
	     it++, own >>= 1)
		for (size_t n = 0;
		     n < 2 && now < (own & 1 ? it->is_new_until : it->settles);
		     n++)
			if (!core_rect_is_empty(
				    core_rect_overlap(it->areas[n], where)))
				return true;
	return false;
}
