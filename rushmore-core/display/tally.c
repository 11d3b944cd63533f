// SPDX-License-Identifier: BSD-2-Clause
/* Linux reads the totals and can choose the view, so none depends on a pixel. */
#include "tally.h"

#include <string.h>

/* One refresh for a flip to land, and one to be scanned out. */
#define TIME_TO_SHOW (34 * HAL_TICKS_PER_MS)

struct core_tally *core_find_tally_locked(unsigned int slot,
					  const uint8_t *digest, uint64_t *ends)
{
	const struct core_content *contents = core_app(slot)->contents;

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++) {
		if (contents[i].opens && contents[i].ends != HAL_NEVER &&
		    !memcmp(contents[i].digest, digest, RM_DIGEST_SIZE)) {
			*ends = contents[i].ends;
			return &core_app(slot)->tallies[i];
		}
	}
	return NULL;
}

/* NULL unless the layer was scanned out under its content's present grant. */
static struct core_tally *tally_of(const struct core_scene *scene,
				   const struct core_layer *layer)
{
	struct core_tally *tally;
	uint64_t ends;

	if (layer->ends == HAL_NEVER ||
	    layer->ends < scene->queued_at + TIME_TO_SHOW)
		return NULL;
	tally = core_find_tally_locked(layer->owner, layer->frame.content,
				       &ends);
	if (!tally || ends != layer->ends ||
	    scene->queued_at < tally->totals.began)
		return NULL;
	return tally;
}

static void add_frame(struct core_tally *tally, const struct core_layer *layer,
		      uint32_t pixels)
{
	uint32_t number = layer->frame.number;
	uint32_t *word = &tally->seen[number % RM_RECEIPT_EXACT_FRAMES / 32];

	tally->totals.frames += !(*word >> number % 32 & 1);
	*word |= 1U << number % 32;
	tally->totals.lowest = HAL_MIN(tally->totals.lowest, number);
	tally->totals.highest = HAL_MAX(tally->totals.highest, number);
	if (pixels > tally->largest_pixels) {
		tally->largest = layer;
		tally->largest_pixels = pixels;
	}
}

static void add_time(struct core_tally *tally, uint64_t from, uint64_t until)
{
	const struct core_layer *layer = tally->largest;
	struct sb_spell *spell = &tally->latest;
	uint64_t ticks = HAL_MAX(from, HAL_MIN(until, layer->ends)) - from;

	if (tally->totals.last_seen != from ||
	    spell->pixels != tally->largest_pixels ||
	    memcmp(&spell->view, &layer->view, sizeof(spell->view)) != 0) {
		*spell = (struct sb_spell){ layer->view, tally->largest_pixels,
					    0, 0 };
		tally->totals.views += tally->totals.views < UINT16_MAX;
	}
	spell->frame = layer->frame.number;
	spell->ticks += ticks;
	if (spell->ticks >= tally->totals.longest.ticks)
		tally->totals.longest = *spell;
	tally->totals.ticks += ticks;
	tally->totals.last_seen = until;
	tally->largest = NULL;
	tally->largest_pixels = 0;
}

void core_tally_locked(const struct core_scene *scene, uint64_t from,
		       uint64_t until)
{
	const struct core_layer *end = scene->layers + scene->count;

	for (const struct core_layer *l = scene->layers; l < end; l++) {
		struct core_tally *tally = tally_of(scene, l);
		uint32_t pixels = tally ? core_scene_uncovered(scene, l) : 0;

		if (pixels)
			add_frame(tally, l, pixels);
	}
	for (const struct core_layer *l = scene->layers; l < end; l++) {
		struct core_tally *tally = tally_of(scene, l);

		if (tally && tally->largest == l)
			add_time(tally, from, until);
	}
}
