/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What keypad and twofactor share. The service seals a fresh arrangement, the
 * user touches cells of it, and only the service knows what those cells held. The
 * whole window is on the overlay, so Linux learns no position and shows no verdict.
 * server/rushmore/service/challenges/ is the other side.
 */
#ifndef CHALLENGE_H
#define CHALLENGE_H

#include "../../ui/controls.h"

#define MAX_POSITIONS 12
#define MAX_SURFACES 9

/* In the left column, for a kind's own controls. */
#define ENTRY ((struct box){ 176, 420, 356, 140 })

struct challenge {
	struct window window;
	struct rushmore_content *content;
	struct rushmore_surface *surfaces[MAX_SURFACES];
	size_t count;
	int positions[MAX_POSITIONS]; /* cells, counted along rows from 0 */
};

struct challenge_kind {
	const char *name; /* of the app, and of its items */
	enum icon icon;
	const char *title, *prompt, *advice, *usage;
	unsigned int width, height, frame_count; /* of its content */

	enum rushmore_status (*show)(struct challenge *challenge);
	/* Draws ENTRY, and what goes under and around the surfaces. */
	void (*draw)(struct challenge *challenge);
	/* Returns whether the answer is complete. */
	bool (*touch)(struct challenge *challenge);
};

int run_challenges(const struct challenge_kind *kind, int argc, char **argv);

#endif
