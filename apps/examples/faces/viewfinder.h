/* SPDX-License-Identifier: BSD-2-Clause */
/* What Linux draws. The board has no camera, so a figure stands in each box. */
#ifndef FACES_VIEWFINDER_H
#define FACES_VIEWFINDER_H

#include "../../ui/window.h"
#include "crowd.h"

struct viewfinder {
	struct canvas backdrop;
	size_t drawn_count;
	struct box drawn[MAX_FACES]; /* where the draft is not the backdrop */
};

void viewfinder_open(struct viewfinder *finder, struct window *window);
void viewfinder_draw(struct viewfinder *finder, struct window *window,
		     const struct crowd *crowd);

#endif
