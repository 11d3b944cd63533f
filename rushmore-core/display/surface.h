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
/* These two are about the back picture. */
bool core_is_decrypting_locked(const struct core_surface *surface);
bool core_is_decrypted_locked(const struct core_surface *surface,
			      const struct rm_frame_id *frame);

/* Brings the back picture to the front. */
enum rushmore_status core_present_locked(const struct rm_caller *caller,
					 struct core_surface *surface,
					 const struct rm_view *view);
/* Takes it down, and wipes both pictures. */
void core_discard_locked(unsigned int slot, struct core_surface *surface);
/* Gives the surface a new back buffer, of zeros. E_BUSY, E_SHARE_FULL. */
enum rushmore_status core_begin_picture_locked(const struct rm_caller *caller,
					       struct core_surface *surface,
					       size_t size);

#endif
