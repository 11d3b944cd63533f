/* SPDX-License-Identifier: BSD-2-Clause */
/* An app's surfaces, each with a front picture and a back one. */
#ifndef CORE_SURFACE_H
#define CORE_SURFACE_H

#include "../app.h"

/* NULL if the caller's rights do not reach that far. */
struct core_surface *core_surface(const struct rm_caller *caller,
				  uint32_t number);

bool core_picture_holds(const struct core_picture *picture,
			const struct rm_frame_id *frame);
/* Whether the back picture is that frame, whole. */
bool core_is_decrypted_locked(const struct core_surface *surface,
			      const struct rm_frame_id *frame);

/* Takes it down, and wipes both pictures. */
void core_discard_locked(unsigned int slot, struct core_surface *surface);
/*
 * Shows a picture that is not sealed. Unless it is drawn, `bytes` are in the memory of
 * the caller's module. E_BUSY, E_SHARE_FULL, E_BAD_ARGUMENT, and the errors of a view.
 */
enum rushmore_status core_make_picture_locked(const struct rm_caller *caller,
					      struct core_surface *surface,
					      struct core_picture made,
					      size_t size, const void *bytes,
					      const struct rm_view *view);

/* memory.c: the display's RAM, with the overlay's two buffers and each app's pictures. */
uint32_t *core_overlay(unsigned int buffer);
/* The bytes are zero. Returns false if the app has no room. */
bool core_picture_alloc_locked(unsigned int slot, struct core_picture *picture,
			       size_t size);
/* Wipes the bytes and the struct. An empty picture is ignored. */
void core_picture_free_locked(unsigned int slot, struct core_picture *picture);

/* compositor.c: the stack of those that are shown, and the repainting of what changes. */

/* Whether another app has a surface there. */
bool core_is_occupied_locked(const struct rm_caller *caller,
			     struct core_rect rect);
void core_stack_locked(struct core_surface *surface);
void core_unstack_locked(struct core_surface *surface);
void core_damage_locked(struct core_rect rect);
/* Unstacks the surface, and wipes its front picture. */
void core_take_down_locked(unsigned int slot, struct core_surface *surface);

void core_flip_locked(void);
/* Flips, and repaints the buffer that was shown, so no old pixel is left. */
void core_scrub_locked(void);

#endif
