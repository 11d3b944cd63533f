/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The core's state. One lock guards all of it, and a name that ends in _locked
 * needs that lock. Only decryption runs outside it, on stripes it has claimed.
 */
#ifndef DISPLAY_INTERNAL_H
#define DISPLAY_INTERNAL_H

#include <display/service.h>
#include <hal/overlay.h>

#include "rect.h"

#define RM_ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct rm_content {
	unsigned int opens; /* 0 in a free entry */
	struct rm_content_header header;
	uint8_t digest[RM_DIGEST_SIZE];
	uint32_t key[RM_CONTENT_KEY_SIZE / sizeof(uint32_t)];
};

/* A plain frame. */
struct rm_picture {
	uint8_t *bytes; /* NULL if there is none */
	size_t size;
	struct rm_frame_id id;
	uint16_t format;
	uint16_t width, height;
	uint16_t window_low, window_high;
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
	unsigned int owner;
	struct rm_surface *above;
};

struct rm_app {
	struct rm_content contents[RM_MAX_OPEN_CONTENTS];
	struct rm_surface surfaces[RM_MAX_SURFACES];
	size_t borrowed_blocks;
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
void rm_discard_locked(unsigned int slot, struct rm_surface *surface);

/* compositor.c */
bool rm_is_occupied_locked(unsigned int slot, struct rm_rect rect);
void rm_stack_locked(struct rm_surface *surface);
void rm_unstack_locked(struct rm_surface *surface);
void rm_damage_locked(struct rm_rect rect);
void rm_flip_locked(void);
/* Flips, and repaints the buffer that was shown, so no old pixel is left. */
void rm_scrub_locked(void);

/* paint.c */
void rm_paint(uint32_t *overlay, const struct rm_surface *surface,
	      struct rm_rect rect);

#endif
