/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * All that the core keeps for one caller. One lock guards it, and a name that
 * ends in _locked needs that lock. Only decryption runs outside it, on stripes
 * that it has claimed.
 */
#ifndef CORE_APP_H
#define CORE_APP_H

#include <abi/display.h>
#include <channel/caller.h>
#include <hal/crypto.h>
#include <hal/timer.h>
#include <sandbox/keeper.h>

#include "rect.h"

struct core_content {
	unsigned int opens; /* 0 in a free entry */
	struct rm_content_header header;
	uint8_t digest[RM_DIGEST_SIZE];
	uint32_t key[RM_CONTENT_KEY_SIZE / sizeof(uint32_t)];
	struct tr_voucher voucher;
	uint64_t ends; /* HAL_NEVER under a permanent grant */
	bool was_read; /* as plain bytes, by the app */
};

/* Beside enum rm_format: a picture whose pixels are in its app's memory. */
#define CORE_FORMAT_DRAWN 0x100

/* A plain frame. */
struct core_picture {
	uint8_t *bytes; /* NULL if there is none */
	size_t size;
	struct rm_frame_id id;
	uint16_t format;
	uint16_t width, height;
	uint16_t window_low, window_high;
	uint32_t address; /* if it is drawn, when `bytes` holds nothing */
	uint64_t ends; /* with the grant that it came from */
};

/* A stripe of a back buffer. While it is claimed, a call is decrypting it. */
enum {
	CORE_ABSENT,
	CORE_CLAIMED,
	CORE_VERIFIED
};

struct core_surface {
	struct core_picture front, back;
	uint8_t stripes[RM_MAX_STRIPES];
	unsigned int claims; /* the calls that have claimed some */

	/* These mean something only while there is a front picture. */
	struct rm_view view;
	struct core_rect visible; /* on the panel, and not empty */
	uint8_t owner, is_shielded, is_in_front;
	uint8_t unchanged_in; /* a bit for each buffer's scene: see panel.c */
	struct core_surface *above;
};

struct core_tally {
	struct sb_totals totals;
	uint32_t seen[RM_RECEIPT_EXACT_FRAMES / 32];
	struct sb_spell latest;
	/* Of its surfaces in the scene that is being added, the largest. */
	const struct core_layer *largest;
	uint32_t largest_pixels;
};

struct core_handshake {
	uint64_t began;
	uint32_t next; /* the enum sb_task that it awaits, or 0 */
	uint8_t state[SB_HANDSHAKE_SIZE];
};

/* All zero while its slot has no caller. */
struct core_app {
	struct core_content contents[RM_MAX_OPEN_CONTENTS];
	struct core_tally tallies[RM_MAX_OPEN_CONTENTS]; /* one beside each */
	struct core_handshake handshake;
	struct core_surface surfaces[RM_MAX_SURFACES];
	size_t borrowed_blocks;
	/* The first end of any data that it has read; 0 if it has read none. */
	uint64_t read_ends;
	/* The first end of any content that it has closed after having its bytes. */
	uint64_t closed_ends;
};

/* What a caller's `call_state` points to. */
struct core_call {
	uint64_t read_ends; /* as an app's, for this call alone */
};

struct core_app *core_app(unsigned int slot);
void core_lock(void);
void core_unlock(void);

bool core_has_ended(uint64_t ends);
/* Notes a time at which something must be wiped. */
void core_expect_end_locked(uint64_t ends);
/* Whether one of those has come. If so it forgets them all. */
bool core_take_due_ends_locked(void);

#endif
