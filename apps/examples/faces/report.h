/* SPDX-License-Identifier: BSD-2-Clause */
/* One line of a detector's output. docs/apps.md lists the forms. */
#ifndef FACES_REPORT_H
#define FACES_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#include <rushmore/faces.h>

#define MAX_FACES 256

struct detection {
	char id[FACES_ID_SIZE]; /* padded with NULs; empty if it has none */
	double x, y, width, height; /* in the camera's pixels */
};

struct report {
	bool whole; /* it lists every face in view, and not just one */
	double seconds, frame; /* NAN if it does not say */
	size_t count;
	struct detection faces[MAX_FACES];
};

/*
 * With `corners`, four bare numbers are x1, y1, x2, y2. Returns NULL, or what is
 * wrong with the line, which is valid until the next call.
 */
const char *parse_report(struct report *report, char *line, size_t size,
			 bool corners);

#endif
