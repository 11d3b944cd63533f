// SPDX-License-Identifier: BSD-2-Clause
/*
 * Adds up what the panel shows under each grant, and signs the total. Linux
 * reads a receipt and can choose the view, so nothing here depends on a pixel.
 */
#include <hal/crypto.h>
#include <string.h>

#include "scene.h"

/* One refresh for a flip to land, and one to be scanned out. */
#define TIME_TO_SHOW (34 * HAL_TICKS_PER_MS)

/* An unbroken time in one view, with the same part uncovered. */
struct spell {
	struct rm_view view;
	uint32_t pixels, frame;
	uint64_t ticks;
};

/* One for each entry of an app's contents. */
static struct tally {
	uint8_t grant[HAL_SHA256_SIZE];
	uint64_t began, ticks, last_seen;
	uint32_t seen[RM_RECEIPT_EXACT_FRAMES / 32];
	uint32_t lowest, highest;
	uint16_t frames, views;
	struct spell latest, longest;
	/* Of its surfaces in the scene that is being added, the largest. */
	const struct rm_layer *largest;
	uint32_t largest_pixels;
} tallies[RM_MAX_CALLERS][RM_MAX_OPEN_CONTENTS];

/* NULL unless the content is open under a service's grant. */
static struct tally *find_tally(unsigned int slot, const uint8_t *digest,
				uint64_t *ends)
{
	const struct rm_content *contents = rm_app(slot)->contents;

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++) {
		if (contents[i].opens && contents[i].ends != HAL_NEVER &&
		    !memcmp(contents[i].digest, digest, RM_DIGEST_SIZE)) {
			*ends = contents[i].ends;
			return &tallies[slot][i];
		}
	}
	return NULL;
}

void rm_start_tally_locked(const struct rm_caller *caller,
			   const uint8_t *digest, const uint8_t *grant,
			   uint64_t began)
{
	uint64_t ends;
	struct tally *tally = find_tally(caller->slot, digest, &ends);

	memset(tally, 0, sizeof(*tally));
	memcpy(tally->grant, grant, sizeof(tally->grant));
	tally->began = began;
	tally->lowest = UINT32_MAX;
}

/* NULL unless the layer was scanned out under its content's present grant. */
static struct tally *tally_of(const struct rm_scene *scene,
			      const struct rm_layer *layer)
{
	struct tally *tally;
	uint64_t ends;

	if (layer->ends == HAL_NEVER ||
	    layer->ends < scene->queued_at + TIME_TO_SHOW)
		return NULL;
	tally = find_tally(layer->owner, layer->frame.content, &ends);
	if (!tally || ends != layer->ends || scene->queued_at < tally->began)
		return NULL;
	return tally;
}

static void add_frame(struct tally *tally, const struct rm_layer *layer,
		      uint32_t pixels)
{
	uint32_t number = layer->frame.number;
	uint32_t *word = &tally->seen[number % RM_RECEIPT_EXACT_FRAMES / 32];

	tally->frames += !(*word >> number % 32 & 1);
	*word |= 1U << number % 32;
	tally->lowest = RM_MIN(tally->lowest, number);
	tally->highest = RM_MAX(tally->highest, number);
	if (pixels > tally->largest_pixels) {
		tally->largest = layer;
		tally->largest_pixels = pixels;
	}
}

static void add_time(struct tally *tally, uint64_t from, uint64_t until)
{
	const struct rm_layer *layer = tally->largest;
	struct spell *spell = &tally->latest;
	uint64_t ticks = RM_MAX(from, RM_MIN(until, layer->ends)) - from;

	if (tally->last_seen != from ||
	    spell->pixels != tally->largest_pixels ||
	    memcmp(&spell->view, &layer->view, sizeof(spell->view)) != 0) {
		*spell = (struct spell){ layer->view, tally->largest_pixels, 0,
					 0 };
		tally->views += tally->views < UINT16_MAX;
	}
	spell->frame = layer->frame.number;
	spell->ticks += ticks;
	if (spell->ticks >= tally->longest.ticks)
		tally->longest = *spell;
	tally->ticks += ticks;
	tally->last_seen = until;
	tally->largest = NULL;
	tally->largest_pixels = 0;
}

void rm_tally_locked(const struct rm_scene *scene, uint64_t from,
		     uint64_t until)
{
	const struct rm_layer *end = scene->layers + scene->count;

	for (const struct rm_layer *l = scene->layers; l < end; l++) {
		struct tally *tally = tally_of(scene, l);
		uint32_t pixels = tally ? rm_scene_uncovered(scene, l) : 0;

		if (pixels)
			add_frame(tally, l, pixels);
	}
	for (const struct rm_layer *l = scene->layers; l < end; l++) {
		struct tally *tally = tally_of(scene, l);

		if (tally && tally->largest == l)
			add_time(tally, from, until);
	}
}

static struct rm_receipt_view describe(const struct spell *spell)
{
	const struct rm_view *view = &spell->view;

	return (struct rm_receipt_view){
		.x = (int16_t)view->x,
		.y = (int16_t)view->y,
		.window_low = view->window_low,
		.window_high = view->window_high,
		.zoom = view->zoom,
		.quarter_turns = view->quarter_turns,
		.flags = view->flags,
		.pixels = spell->pixels,
		.frame = spell->frame,
		.ms = (uint32_t)(spell->ticks / HAL_TICKS_PER_MS),
	};
}

static enum rushmore_status fill_in_locked(unsigned int slot,
					   struct rm_receipt *receipt)
{
	uint64_t ends, now;
	const struct tally *tally = find_tally(slot, receipt->content, &ends);

	if (!tally)
		return RUSHMORE_E_NOT_OPEN;
	rm_flip_locked();
	now = rm_panel_tally_locked();
	memcpy(receipt->grant, tally->grant, sizeof(receipt->grant));
	receipt->is_still_up = tally->last_seen == now && now < ends;
	receipt->age_ms = (now - tally->began) / HAL_TICKS_PER_MS;
	receipt->shown_ms = (uint32_t)(tally->ticks / HAL_TICKS_PER_MS);
	receipt->frames = tally->frames;
	receipt->views = tally->views;
	receipt->lowest_frame = tally->lowest;
	receipt->highest_frame = tally->highest;
	receipt->longest = describe(&tally->longest);
	return receipt->frames ? RUSHMORE_OK : RUSHMORE_E_NOT_SHOWN;
}

enum rushmore_status rm_sign_receipt(const struct rm_caller *caller,
				     const uint8_t digest[RM_DIGEST_SIZE],
				     struct rm_receipt *receipt)
{
	uint8_t hash[HAL_SHA256_SIZE];
	enum rushmore_status status;

	*receipt = (struct rm_receipt){ .magic = RM_RECEIPT_MAGIC,
					.version = RM_RECEIPT_VERSION };
	memcpy(receipt->content, digest, sizeof(receipt->content));
	rm_lock();
	status = fill_in_locked(caller->slot, receipt);
	rm_unlock();
	if (status)
		return status;
	if (!hal_sha256(hash, receipt,
			offsetof(struct rm_receipt, signature)) ||
	    !hal_sign_receipt(receipt->signature, hash))
		return RUSHMORE_E_INTERNAL;
	return RUSHMORE_OK;
}
