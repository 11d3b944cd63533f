/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The viewer's screens. A process that has read under a grant ends with that grant, so each
 * screen is a new one. That also wipes whatever the last one held.
 */
#ifndef VIEW_VIEWER_H
#define VIEW_VIEWER_H

#include "reader.h"

/* Why the screen is empty. */
enum pause {
	NO_PAUSE,
	IDLE,
	ENDED,
	FAILED,
	PAUSES
};

struct viewer {
	struct window window;
	const char *url; /* NULL for a file */
	const char *item; /* or file; NULL for the worklist */
	int idle_seconds;
	bool was_picked; /* from the worklist */
	enum pause pause;
};

/* main.c. A NULL item is the worklist, or the file again. */
_Noreturn void go_to(const struct viewer *viewer, const char *item,
		     enum pause pause);
/* Tells Linux's standard error the cause, and the user only that there was one. */
_Noreturn void give_up(const struct viewer *viewer,
		       enum rushmore_status status);
void announce(struct viewer *viewer);

/* sitting.c */
_Noreturn void read_item(struct viewer *viewer);

/* worklist.c */
_Noreturn void show_worklist(struct viewer *viewer);

#endif
