/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns a surface's picture into overlay pixels. */
#ifndef CORE_PAINT_H
#define CORE_PAINT_H

#include "../app.h"

void core_paint(uint32_t *overlay, const struct core_surface *surface,
		struct core_rect rect);
/* Takes one row, and does without NEON. */
void core_paint_row(uint32_t *overlay, const struct core_surface *surface,
		    struct core_rect rect);

#endif
