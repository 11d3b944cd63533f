// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wipes the keys and pictures whose grants have ended. That takes the lock, so
 * it waits for Linux to make a call. The panel does not wait: see panel.c.
 */
#include <hal/crypto.h>
#include <string.h>

#include "internal.h"

/* Nothing ends before this. */
static uint64_t next_end = HAL_NEVER;

bool rm_has_ended(uint64_t ends)
{
	return ends != HAL_NEVER && hal_timer_now() >= ends;
}

void rm_expect_end_locked(uint64_t ends)
{
	next_end = RM_MIN(next_end, ends);
}

/* One that is not yet over is looked at again when it is. */
static bool is_over(uint64_t ends)
{
	if (rm_has_ended(ends))
		return true;
	rm_expect_end_locked(ends);
	return false;
}

static void expire_surface(unsigned int slot, struct rm_surface *surface)
{
	if (surface->front.bytes && is_over(surface->front.ends))
		rm_take_down_locked(slot, surface);
	if (!surface->back.bytes || !is_over(surface->back.ends))
		return;
	/* The call that is decrypting comes back here when it is done. */
	if (rm_is_decrypting_locked(surface)) {
		rm_expect_end_locked(surface->back.ends);
		return;
	}
	rm_picture_free_locked(slot, &surface->back);
	memset(&surface->verified, 0, sizeof(surface->verified));
}

/* Content stays open without its key, so that it can still give a receipt. */
static void expire_app(unsigned int slot)
{
	struct rm_app *app = rm_app(slot);

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (app->contents[i].opens && is_over(app->contents[i].ends))
			hal_wipe(app->contents[i].key, RM_CONTENT_KEY_SIZE);
	for (size_t i = 0; i < RM_MAX_SURFACES; i++)
		expire_surface(slot, &app->surfaces[i]);
}

bool rm_take_down_ended_locked(void)
{
	if (!rm_has_ended(next_end))
		return false;
	next_end = HAL_NEVER;
	for (unsigned int slot = 0; slot < RM_MAX_CALLERS; slot++)
		expire_app(slot);
	return true;
}

void rm_expire_locked(void)
{
	if (rm_take_down_ended_locked())
		rm_scrub_locked();
}

static bool renew(struct rm_picture *picture, const struct rm_content *content)
{
	if (!picture->bytes ||
	    memcmp(picture->id.content, content->digest, RM_DIGEST_SIZE) != 0)
		return false;
	picture->ends = content->ends;
	return true;
}

void rm_renew_locked(unsigned int slot, const struct rm_content *content)
{
	struct rm_surface *surfaces = rm_app(slot)->surfaces;

	rm_expect_end_locked(content->ends);
	for (size_t i = 0; i < RM_MAX_SURFACES; i++) {
		renew(&surfaces[i].back, content);
		if (renew(&surfaces[i].front, content))
			rm_damage_locked(surfaces[i].visible);
	}
	rm_flip_locked();
}

enum rushmore_status rm_time_left(const struct rm_caller *caller,
				  const uint8_t digest[RM_DIGEST_SIZE],
				  uint64_t *ms)
{
	const struct rm_content *content;
	uint64_t now;

	rm_lock();
	content = rm_find_content_locked(caller, digest);
	now = hal_timer_now();
	*ms = 0;
	if (content && content->ends > now)
		*ms = (content->ends - now - 1) / HAL_TICKS_PER_MS + 1;
	/* Whoever is told 0 may count on the key and the frames being gone. */
	rm_expire_locked();
	rm_unlock();
	return content ? RUSHMORE_OK : RUSHMORE_E_NOT_OPEN;
}
