/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CORE_FONT_H
#define CORE_FONT_H

#include <stdbool.h>
#include <stdint.h>

#define CORE_CELL_WIDTH 6
#define CORE_CELL_HEIGHT 12

/* Bit 0 of a row is its leftmost pixel. */
struct core_cell {
	uint8_t rows[CORE_CELL_HEIGHT];
};

/* A character that the font lacks is a box. */
struct core_cell core_font_cell(uint32_t character);

#endif
