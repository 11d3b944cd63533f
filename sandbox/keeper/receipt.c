// SPDX-License-Identifier: BSD-2-Clause
/* Makes the receipt for what the panel has shown under a grant. */
#include <abi/receipt.h>
#include <hal/timer.h>
#include <string.h>

#include "tasks.h"

static struct rm_receipt_view describe(const struct sb_spell *spell)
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

enum rushmore_status keeper_receipt(struct sb_keeper_call *call)
{
	const struct sb_totals *totals = (const void *)call->in;
	struct rm_receipt *receipt = (void *)call->out;

	*receipt = (struct rm_receipt){
		.magic = RM_RECEIPT_MAGIC,
		.version = RM_RECEIPT_VERSION,
		.is_still_up = totals->last_seen == totals->now &&
			       totals->now < totals->ends,
		.is_shielded = call->caller.shielded,
		.age_ms = (totals->now - totals->began) / HAL_TICKS_PER_MS,
		.shown_ms = (uint32_t)(totals->ticks / HAL_TICKS_PER_MS),
		.frames = totals->frames,
		.views = totals->views,
		.lowest_frame = totals->lowest,
		.highest_frame = totals->highest,
		.longest = describe(&totals->longest),
	};
	memcpy(receipt->grant, totals->grant, sizeof(receipt->grant));
	memcpy(receipt->content, totals->content, sizeof(receipt->content));
	return receipt->frames ? keeper_sign(call) : RUSHMORE_E_NOT_SHOWN;
}
