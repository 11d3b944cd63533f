/* SPDX-License-Identifier: BSD-2-Clause */
/* A detector's reports, from a pipe as they come or from a file at its pace. */
#ifndef FACES_FEED_H
#define FACES_FEED_H

#include "report.h"

#define MAX_LINE_SIZE (1 << 20)

struct feed {
	const char *name;
	int fd;
	bool recorded; /* it is a file */
	bool corners; /* see parse_report() */
	double fps; /* of a recording that has no times */

	bool ended;
	unsigned long line_number, skipped;
	struct report report;
	double time; /* of the report, in seconds from the recording's start */

	bool at_end_of_input, overlong, timed;
	double last_stamp;
	size_t start, end;
	char buffer[MAX_LINE_SIZE + 1];
};

/* "-" is standard input. Ends the program if it cannot be read. */
void feed_open(struct feed *feed, const char *path);
void feed_rewind(struct feed *feed);

/*
 * Reads the next report, if one has come. A bad line is skipped, with a warning.
 * It does not block.
 */
bool feed_next(struct feed *feed);

#endif
