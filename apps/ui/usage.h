/* SPDX-License-Identifier: BSD-2-Clause */
/* What the apps' command lines share. */
#ifndef UI_USAGE_H
#define UI_USAGE_H

#include <stdbool.h>

#define EXIT_USAGE 2

_Noreturn void exit_with_usage(const char *usage, bool asked_for);

/* Ends the program unless the text is a rate from 0.1 to 1000. */
double parse_fps(const char *text);

#endif
