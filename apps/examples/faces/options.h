/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef FACES_OPTIONS_H
#define FACES_OPTIONS_H

#include <stdbool.h>

struct options {
	const char *table, *track;
	double camera_width, camera_height, fps;
	bool corners, loop, check;
};

/* Ends the program after --help or a mistake. */
void parse_options(struct options *options, int argc, char **argv);

#endif
