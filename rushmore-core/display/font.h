/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DISPLAY_FONT_H
#define DISPLAY_FONT_H

#include <stdbool.h>
#include <stdint.h>

#define RM_CELL_WIDTH 6
#define RM_CELL_HEIGHT 12

/* Bit 0 of a row is its leftmost pixel. */
struct rm_cell {
	uint8_t rows[RM_CELL_HEIGHT];
};

/* A character that the font lacks is a box. */
struct rm_cell rm_font_cell(uint32_t character);

#endif
