/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A line of the app's own text, which Linux cannot read. The app must be signed
 * with --draw.
 *
 *	struct rushmore_text_style style = { { 40, 40, 300, 60 }, .ink = 0xffffff };
 *
 *	rushmore_add_text(rm, &style, &pulse);
 *	rushmore_text_set(pulse, "%d bpm", rate);
 *
 * Each text has a surface, so free it before rushmore_disconnect(). Use one from
 * one thread at a time. Errors are as in rushmore.h.
 */
#ifndef RUSHMORE_TEXT_H
#define RUSHMORE_TEXT_H

#include <rushmore.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUSHMORE_MAX_TEXT 1024 /* bytes */

struct rushmore_text;

enum rushmore_alignment {
	RUSHMORE_LEFT,
	RUSHMORE_CENTRE,
	RUSHMORE_RIGHT
};

struct rushmore_text_style {
	struct rushmore_rect box; /* on the panel; the line is as tall as it */
	uint32_t ink, paper; /* 0xRRGGBB */
	enum rushmore_alignment alignment;
	int z;
};

/* Shows the box, with no text yet. */
enum rushmore_status rushmore_add_text(struct rushmore *rm,
				       const struct rushmore_text_style *style,
				       struct rushmore_text **text);

/*
 * Replaces the whole line at once, with UTF-8 that is formatted as by printf().
 * A line that is too long for its box is made smaller, and is never cut.
 *
 * The font is Roboto, which has Latin, Greek and Cyrillic. Any other character
 * is RUSHMORE_E_NO_GLYPH, and text that is too long or not UTF-8 is
 * RUSHMORE_E_BAD_TEXT. The old line then stays.
 */
enum rushmore_status rushmore_text_set(struct rushmore_text *text,
				       const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* NULL is ignored. */
void rushmore_text_free(struct rushmore_text *text);

struct rushmore_paragraph {
	struct rushmore_rect box; /* in the canvas */
	uint32_t ink;
	enum rushmore_alignment alignment;
	int largest, smallest; /* sizes of type, in pixels to the em */
};

/*
 * Paints UTF-8 over what a canvas of the app's own holds, in the middle of the box's
 * height, as large as fits. Lines break at newlines and spaces, and never in a word.
 *
 * It paints all of the text or none. Text that does not fit is RUSHMORE_E_BAD_TEXT.
 * A character that takes no room, or that leaves no mark and is not a space, is
 * RUSHMORE_E_NO_GLYPH. So nothing in the text is hidden, or changes how the rest looks.
 */
enum rushmore_status
rushmore_paint_paragraph(uint32_t *pixels, int width, int height,
			 const struct rushmore_paragraph *paragraph,
			 const char *text);

#ifdef __cplusplus
}
#endif

#endif
