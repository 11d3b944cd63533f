// SPDX-License-Identifier: BSD-2-Clause
#include "usage.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

void exit_with_usage(const char *usage, bool asked_for)
{
	fputs(usage, asked_for ? stdout : stderr);
	exit(asked_for ? EXIT_SUCCESS : EXIT_USAGE);
}

double parse_fps(const char *text)
{
	char *end;
	double fps = strtod(text, &end);

	if (*end || !(fps >= 0.1 && fps <= 1000))
		errx(EXIT_USAGE, "--fps is from 0.1 to 1000, not '%s'", text);
	return fps;
}
