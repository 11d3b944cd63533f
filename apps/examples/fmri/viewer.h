/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef FMRI_VIEWER_H
#define FMRI_VIEWER_H

#include "../../ui/controls.h"
#include "scan.h"

#define MAX_ITEMS 4

struct viewer {
	struct window window;
	const char *url;
	char **items;
	int item_count, item;
	struct scan scan;
	const char *headline; /* why no scan is open */
	char detail[256];
	bool playing;
	struct setting grabbed; /* when the touch went down */
};

/* These are in layout.c. */
void draw_viewport(struct viewer *viewer);
void draw_timeline(struct viewer *viewer);
void draw_sidebar(struct viewer *viewer);

/* What the touch asks for. An item to open is -1 if there is none. */
struct setting touched_setting(struct viewer *viewer);
int touched_item(const struct viewer *viewer);

#endif
