/* SPDX-License-Identifier: BSD-2-Clause */
/* Whose each touch is. A name that ends in _held needs the panel's spinlock. */
#ifndef CORE_TOUCH_H
#define CORE_TOUCH_H

#include "../display/scene.h"

/* touch.c. The first is the interrupt, and the second returns when it is next due. */
void core_on_touch(void);
uint64_t core_touch_alarm_held(uint64_t now);
/* The driver runs, and no finger is where Linux would get it. */
bool core_touch_is_secure_held(void);

/* stirs.c. A layer stirs when it comes, moves or goes. */
void core_stir_held(const struct core_layer *layer, uint64_t now);
/* Notes how the scenes differ, and completes the new one. `shown` has a bit for each old app. */
void core_compare_scenes_held(const struct core_scene *old,
			      struct core_scene *new, uint32_t shown);
/* Whether any but the `own` apps have stirred there lately, or one has only just come. */
bool core_is_unsettled_held(struct core_rect where, uint32_t own, uint64_t now);

#endif
