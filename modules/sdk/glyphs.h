/* SPDX-License-Identifier: BSD-2-Clause */
/* The sealer's font, as tools/rushmore_board/builder/glyphs.py rasterises it. */
#ifndef RM__GLYPHS_H
#define RM__GLYPHS_H

#include <stdint.h>

/* They are made for a line of this height, and none is larger. */
#define RM__LINE_HEIGHT 32
#define RM__GLYPH_WIDTH 28

struct rm__glyph {
	uint32_t character;
	uint32_t offset; /* of its coverage: rows of one byte a pixel */
	/* `left` is from RM__GLYPH_WIDTH before the pen, since an accent reaches back. */
	uint8_t left, top, width, height, advance;
};

/* In order. The first is the box for a character that the font lacks. */
extern const struct rm__glyph rm__glyphs[];
extern const uint32_t rm__glyph_count;
extern const uint8_t rm__coverage[];

#endif
