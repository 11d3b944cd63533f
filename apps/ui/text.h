/* SPDX-License-Identifier: BSD-2-Clause */
/* UTF-8 text. A character beyond Latin-1 is a question mark. */
#ifndef UI_TEXT_H
#define UI_TEXT_H

#include "canvas.h"

/* The build makes these, with tools/rushmore_board/builder/fonts.py. */
extern const struct font font_small, font_body, font_strong, font_heading,
	font_display;

enum alignment {
	LEFT,
	CENTRE,
	RIGHT
};

struct type {
	const struct font *font;
	uint32_t colour;
	enum alignment alignment;
};

int text_width(const struct font *font, const char *text);

/* One line, in the middle of the box's height, and cut at its sides. */
void draw_text(struct canvas *canvas, struct box box, struct type type,
	       const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Breaks lines at spaces, from the box's top, and stops at its bottom. */
void draw_paragraph(struct canvas *canvas, struct box box, struct type type,
		    const char *text);

#endif
