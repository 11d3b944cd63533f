/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef SHOW_LAYOUT_H
#define SHOW_LAYOUT_H

#include "options.h"

/*
 * Gives each file its own --at, or else a cell in a grid. The grid starts at
 * the first --at, or is centred.
 */
void lay_out(const struct options *options, const struct point *sizes,
	     struct point *corners);

#endif
