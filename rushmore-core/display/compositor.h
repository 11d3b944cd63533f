/* SPDX-License-Identifier: BSD-2-Clause */
/* The stack of surfaces that are shown, and the repainting of what changes. */
#ifndef CORE_COMPOSITOR_H
#define CORE_COMPOSITOR_H

#include "../app.h"

/* Whether another app has a surface there. */
bool core_is_occupied_locked(unsigned int slot, struct core_rect rect);
void core_stack_locked(struct core_surface *surface);
void core_unstack_locked(struct core_surface *surface);
void core_damage_locked(struct core_rect rect);
/* Unstacks the surface, and wipes its front picture. */
void core_take_down_locked(unsigned int slot, struct core_surface *surface);

void core_flip_locked(void);
/* Flips, and repaints the buffer that was shown, so no old pixel is left. */
void core_scrub_locked(void);

#endif
