/* SPDX-License-Identifier: BSD-2-Clause */
/* The faces in view. */
#ifndef FACES_CROWD_H
#define FACES_CROWD_H

#include "../../ui/canvas.h"
#include "report.h"

/* The app's manifest has the same area. */
#define VIEW ((struct box){ 0, 64, 1280, 664 })

struct face {
	char id[FACES_ID_SIZE];
	struct box box; /* on the panel */
	double seen; /* seconds */
	bool muted; /* the user has hidden its label */
	int label; /* its number, or NO_LABEL */
	struct box label_box;
};

#define NO_LABEL (-1)

struct crowd {
	double camera_width, camera_height;
	size_t count;
	struct face faces[MAX_FACES];
};

void crowd_update(struct crowd *crowd, const struct report *report,
		  double seconds);

/* Drops the faces last seen before then. Returns whether there were any. */
bool crowd_forget(struct crowd *crowd, double before);

#endif
