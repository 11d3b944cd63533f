/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The core's state. One lock guards all of it, and a name that ends in _locked
 * needs that lock. Only decryption runs outside it, on stripes it has claimed.
 */
#ifndef DISPLAY_INTERNAL_H
#define DISPLAY_INTERNAL_H

#include <display/service.h>
#include <hal/overlay.h>
#include <hal/timer.h>

#include "rect.h"

#define RM_ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct rm_content {
	unsigned int opens; /* 0 in a free entry */
	struct rm_content_header header;
	uint8_t digest[RM_DIGEST_SIZE];
	uint32_t key[RM_CONTENT_KEY_SIZE / sizeof(uint32_t)];
	uint64_t ends; /* HAL_NEVER under a permanent grant */
};

/* A plain frame. */
struct rm_picture {
	uint8_t *bytes; /* NULL if there is none */
	size_t size;
	struct rm_frame_id id;
	uint16_t format;
	uint16_t width, height;
	uint16_t window_low, window_high;
	uint64_t ends; /* with the grant that it came from */
};

struct rm_stripe_set {
	uint32_t words[RM_MAX_STRIPES / 32];
};

struct rm_surface {
	struct rm_picture front, back;
	/* Of the back buffer: being decrypted now, and known to be good. */
	struct rm_stripe_set claimed, verified;

	/* These mean something only while there is a front picture. */
	struct rm_view view;
	struct rm_rect visible; /* on the panel, and not empty */
	uint8_t owner;
	uint8_t unchanged_in; /* a bit for each buffer's scene: see panel.c */
	struct rm_surface *above;
};

struct rm_app {
	struct rm_content contents[RM_MAX_OPEN_CONTENTS];
	struct rm_surface surfaces[RM_MAX_SURFACES];
	size_t borrowed_blocks;
	/* The first end of any data that it has read; 0 if it has read none. */
	uint64_t read_ends;
};

/* core.c */
void rm_lock(void);
void rm_unlock(void);

/* memory.c */
uint32_t *rm_overlay(unsigned int buffer);
struct rm_app *rm_app(unsigned int slot);
/* The bytes are zero. Returns false if the app has no room. */
bool rm_picture_alloc_locked(unsigned int slot, struct rm_picture *picture,
			     size_t size);
/* Wipes the bytes and the struct. An empty picture is ignored. */
void rm_picture_free_locked(unsigned int slot, struct rm_picture *picture);

/* bulk.c */
void rm_bulk_copy(void *to, const void *from, size_t size);
void rm_bulk_zero(void *to, size_t size);
/* Wipes what the functions that the caller has called left on the stack. */
void rm_wipe_stack(void);

/* content.c */
struct rm_content *rm_find_content_locked(const struct rm_caller *caller,
					  const uint8_t digest[RM_DIGEST_SIZE]);
enum rushmore_status rm_check_header(const struct rm_content_header *header);
enum rushmore_status rm_keep_locked(const struct rm_caller *caller,
				    const struct rm_content *opened);

/* fetch.c */
void rm_forget_handshake_locked(unsigned int slot);

/* expiry.c */
bool rm_has_ended(uint64_t ends);
void rm_expect_end_locked(uint64_t ends);
/* The first only takes things down, and the second also repaints. */
bool rm_take_down_ended_locked(void);
void rm_expire_locked(void);
/* Moves the content's frames to its new grant. */
void rm_renew_locked(unsigned int slot, const struct rm_content *content);

/* receipt.c */
/* The content has just been kept, under this service's grant. */
void rm_start_tally_locked(const struct rm_caller *caller,
			   const uint8_t *digest, const uint8_t *grant,
			   uint64_t began);

/* hpke.c */
bool rm_unwrap_key(uint32_t key[8], const struct rm_grant *grant);

/* decrypt.c */
bool rm_is_decrypting_locked(const struct rm_surface *surface);
bool rm_is_decrypted_locked(const struct rm_surface *surface,
			    const struct rm_frame_id *frame);

/* surface.c */
/* NULL if the caller's rights do not reach that far. */
struct rm_surface *rm_surface(const struct rm_caller *caller, uint32_t number);
enum rushmore_status rm_present_locked(const struct rm_caller *caller,
				       struct rm_surface *surface,
				       const struct rm_view *view);
/* The first wipes only the front picture, and the second both. */
void rm_take_down_locked(unsigned int slot, struct rm_surface *surface);
void rm_discard_locked(unsigned int slot, struct rm_surface *surface);

/* compositor.c */
bool rm_is_occupied_locked(unsigned int slot, struct rm_rect rect);
void rm_stack_locked(struct rm_surface *surface);
void rm_unstack_locked(struct rm_surface *surface);
void rm_damage_locked(struct rm_rect rect);
void rm_flip_locked(void);
/* Flips, and repaints the buffer that was shown, so no old pixel is left. */
void rm_scrub_locked(void);

/* panel.c */
/* Call it before a surface's front picture or view changes. */
void rm_panel_forget_locked(struct rm_surface *surface);
/* Takes back the flip that is waiting, if there is one and it may be. */
void rm_panel_recall_locked(void);
/* Waits for the flip. These return the buffer shown, and the other to paint. */
unsigned int rm_panel_await_locked(void);
unsigned int rm_panel_claim_locked(void);
/* Flips to the claimed buffer, unless the grant of a surface in it has ended. */
bool rm_panel_queue_locked(unsigned int buffer, struct rm_surface *bottom);
/* Brings the receipts' tallies up to the time that it returns. */
uint64_t rm_panel_tally_locked(void);

/* paint.c. The second takes one row, and does without NEON. */
void rm_paint(uint32_t *overlay, const struct rm_surface *surface,
	      struct rm_rect rect);
void rm_paint_row(uint32_t *overlay, const struct rm_surface *surface,
		  struct rm_rect rect);

#endif
