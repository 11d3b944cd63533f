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

#endif
