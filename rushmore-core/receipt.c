// SPDX-License-Identifier: BSD-2-Clause
/*
 * Counts the frames that reach the panel under each grant, and signs the count.
 * A queued flip may be taken back, so its frames count only once it has landed.
 */
#include <hal/crypto.h>
#include <string.h>

#include "internal.h"

/* One refresh for a flip to land, and one to be scanned out. */
#define TIME_TO_SHOW (34 * HAL_TICKS_PER_MS)

struct count {
	uint32_t frames, pixels;
};

/* One for each entry of an app's contents. */
static struct tally {
	uint8_t grant[HAL_SHA256_SIZE];
	uint64_t began;
	struct count queued, shown;
} tallies[RM_MAX_CALLERS][RM_MAX_OPEN_CONTENTS];

static bool any_queued;

/* NULL unless the content is open, under a service's grant. */
static struct tally *find_tally(unsigned int slot, const uint8_t *digest)
{
	const struct rm_content *contents = rm_app(slot)->contents;

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (contents[i].opens && contents[i].ends != HAL_NEVER &&
		    !memcmp(contents[i].digest, digest, RM_DIGEST_SIZE))
			return &tallies[slot][i];
	return NULL;
}

void rm_start_tally_locked(const struct rm_caller *caller,
			   const uint8_t *digest, const uint8_t *grant,
			   uint64_t began)
{
	struct tally *tally = find_tally(caller->slot, digest);

	*tally = (struct tally){ .began = began };
	memcpy(tally->grant, grant, sizeof(tally->grant));
}

static void add(struct count *sum, struct count more)
{
	sum->frames += RM_MIN(more.frames, UINT32_MAX - sum->frames);
	sum->pixels = RM_MAX(sum->pixels, more.pixels);
}

static bool is_covered(const struct rm_surface *surface)
{
	for (const struct rm_surface *s = surface->above; s; s = s->above)
		if (rm_rect_contains(s->visible, surface->visible))
			return true;
	return false;
}

void rm_tally_queued_locked(struct rm_surface *bottom, uint64_t hides_at)
{
	if (hides_at == HAL_NEVER || hal_timer_now() + TIME_TO_SHOW > hides_at)
		return;
	for (struct rm_surface *s = bottom; s; s = s->above) {
		struct rm_rect rect = s->visible;
		struct tally *tally;

		if (s->front.sighting != RM_UNSEEN || is_covered(s))
			continue;
		tally = find_tally(s->owner, s->front.id.content);
		if (!tally)
			continue;
		add(&tally->queued,
		    (struct count){ 1, (uint32_t)((rect.right - rect.left) *
						  (rect.bottom - rect.top)) });
		s->front.sighting = RM_QUEUED;
		any_queued = true;
	}
}

void rm_tally_landed_locked(struct rm_surface *bottom, bool landed)
{
	if (!any_queued)
		return;
	any_queued = false;
	for (struct rm_surface *s = bottom; s; s = s->above)
		if (s->front.sighting == RM_QUEUED)
			s->front.sighting = landed ? RM_SHOWN : RM_UNSEEN;
	for (size_t slot = 0; slot < RM_MAX_CALLERS; slot++) {
		for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++) {
			struct tally *tally = &tallies[slot][i];

			if (landed && tally->queued.frames)
				add(&tally->shown, tally->queued);
			tally->queued = (struct count){ 0 };
		}
	}
}

static enum rushmore_status fill_in_locked(unsigned int slot,
					   struct rm_receipt *receipt)
{
	const struct tally *tally = find_tally(slot, receipt->content);

	if (!tally)
		return RUSHMORE_E_NOT_OPEN;
	memcpy(receipt->grant, tally->grant, sizeof(receipt->grant));
	receipt->frames = tally->shown.frames;
	receipt->pixels = tally->shown.pixels;
	receipt->age_ms = (hal_timer_now() - tally->began) / HAL_TICKS_PER_MS;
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
	memcpy(receipt->app, caller->name, sizeof(receipt->app));
	rm_lock();
	rm_sync_locked();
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
