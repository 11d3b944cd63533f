/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef SHOW_OPTIONS_H
#define SHOW_OPTIONS_H

#include <rushmore.h>

#define MAX_FILES 32

struct point {
	int x, y;
};

struct options {
	char **files;
	size_t file_count;
	const char *from; /* a service, whose items the files then are */
	struct point at[MAX_FILES];
	size_t at_count;
	struct rushmore_view view; /* but for its position and its window */
	bool has_window;
	double window_low, window_high;
	double hold_seconds; /* negative for ever */
	double fps;
	bool has_frame, once, stats;
	unsigned int frame;
};

/* Exits on --help or a mistake. */
void parse_options(struct options *options, int argc, char **argv);

#endif
