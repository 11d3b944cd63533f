// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wipes the keys and pictures whose grants have ended. That takes the lock, so
 * it waits for Linux to make a call. The panel does not wait: see display/panel.c.
 */
#include "grants.h"

#include <string.h>

#include "../display/surface.h"

/* One that is not yet over is looked at again when it is. */
static bool is_over(uint64_t ends)
{
	if (core_has_ended(ends))
		return true;
	core_expect_end_locked(ends);
	return false;
}

static void expire_surface(unsigned int slot, struct core_surface *surface)
{
	if (surface->front.bytes && is_over(surface->front.ends))
		core_take_down_locked(slot, surface);
	if (!surface->back.bytes || !is_over(surface->back.ends))
		return;
	/* The call that is decrypting comes back here when it is done. */
	if (surface->claims) {
		core_expect_end_locked(surface->back.ends);
		return;
	}
	core_picture_free_locked(slot, &surface->back);
	memset(surface->stripes, CORE_ABSENT, sizeof(surface->stripes));
}

/* Content stays open without its key, so that it can still give a receipt. */
static void expire_app(unsigned int slot)
{
	struct core_app *app = core_app(slot);

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (app->contents[i].opens && is_over(app->contents[i].ends))
			hal_wipe(app->contents[i].key, RM_CONTENT_KEY_SIZE);
	for (size_t i = 0; i < RM_MAX_SURFACES; i++)
		expire_surface(slot, &app->surfaces[i]);
}

void core_expire_locked(void)
{
	if (!core_take_due_ends_locked())
		return;
	for (unsigned int slot = 0; slot < RM_MAX_CALLERS; slot++)
		expire_app(slot);
	core_scrub_locked();
}

static bool renew(struct core_picture *picture,
		  const struct core_content *content)
{
	if (!picture->bytes ||
	    memcmp(picture->id.content, content->digest, RM_DIGEST_SIZE) != 0)
		return false;
	picture->ends = content->ends;
	return true;
}

void core_renew_locked(unsigned int slot, const struct core_content *content)
{
	struct core_surface *surfaces = core_app(slot)->surfaces;

	core_expect_end_locked(content->ends);
	for (size_t i = 0; i < RM_MAX_SURFACES; i++) {
		renew(&surfaces[i].back, content);
		if (renew(&surfaces[i].front, content))
			core_damage_locked(surfaces[i].visible);
	}
	core_flip_locked();
}

void core_judge_contents(void)
{
	core_lock();
	for (size_t n = 0; n < RM_MAX_CALLERS * RM_MAX_OPEN_CONTENTS; n++) {
		const unsigned int slot = n % RM_MAX_CALLERS;
		struct core_content *it =
			&core_app(slot)->contents[n / RM_MAX_CALLERS];

		if (it->opens && sb_vouch(&it->voucher, NULL, 0))
			it->voucher.ends = 1;
		if (!it->opens || it->voucher.ends >= it->ends)
			continue;
		it->ends = it->voucher.ends;
		core_limit_reader_locked(slot);
		core_renew_locked(slot, it);
	}
	core_expire_locked();
	core_unlock();
}

enum rushmore_status rm_time_left(const struct rm_caller *caller,
				  const uint8_t digest[RM_DIGEST_SIZE],
				  uint64_t *ms)
{
	const struct core_content *content;
	uint64_t now;

	core_lock();
	content = core_find_content_locked(caller, digest);
	now = hal_timer_now();
	*ms = 0;
	if (content && content->ends > now)
		*ms = (content->ends - now - 1) / HAL_TICKS_PER_MS + 1;
	/* Whoever is told 0 may count on the key and the frames being gone. */
	core_expire_locked();
	core_unlock();
	return content ? RUSHMORE_OK : RUSHMORE_E_NOT_OPEN;
}
