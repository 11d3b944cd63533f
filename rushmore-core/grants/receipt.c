// SPDX-License-Identifier: BSD-2-Clause
/* Signs the total of what the panel has shown under a grant. */
#include "receipt.h"

#include <string.h>
#include <trust/keys.h>

#include "../display/compositor.h"
#include "../display/panel.h"
#include "../display/tally.h"

void core_start_tally_locked(const struct rm_caller *caller,
			     const uint8_t *digest, const uint8_t *grant,
			     uint64_t began)
{
	uint64_t ends;
	struct core_tally *tally =
		core_find_tally_locked(caller->slot, digest, &ends);

	memset(tally, 0, sizeof(*tally));
	memcpy(tally->grant, grant, sizeof(tally->grant));
	tally->began = began;
	tally->lowest = UINT32_MAX;
}

static struct rm_receipt_view describe(const struct core_spell *spell)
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
	const struct core_tally *tally =
		core_find_tally_locked(slot, receipt->content, &ends);

	if (!tally)
		return RUSHMORE_E_NOT_OPEN;
	core_flip_locked();
	now = core_panel_tally_locked();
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
	enum rushmore_status status;

	*receipt = (struct rm_receipt){ .magic = RM_RECEIPT_MAGIC,
					.version = RM_RECEIPT_VERSION,
					.is_shielded = caller->shielded };
	memcpy(receipt->content, digest, sizeof(receipt->content));
	core_lock();
	status = fill_in_locked(caller->slot, receipt);
	core_unlock();
	if (status)
		return status;
	if (!tr_sign_receipt(receipt, sizeof(*receipt)))
		return RUSHMORE_E_INTERNAL;
	return RUSHMORE_OK;
}
