/* SPDX-License-Identifier: BSD-2-Clause */
/* The font, and a page to set it on. */
#ifndef RUSHMORE__TEXT_TYPE_H
#define RUSHMORE__TEXT_TYPE_H

#include <rushmore/text.h>
#include <wchar.h>

/* In the font's units, of which an em has this many. */
#define RUSHMORE__EM 2048

struct rushmore__metrics {
	int advance;
	bool has_ink;
};

struct rushmore__page {
	uint32_t *pixels;
	int width, height;
	uint32_t ink;
	float scale; /* from the font's units */
	int baseline;
};

/* `text` has room for RUSHMORE_MAX_TEXT characters and a NUL. E_BAD_TEXT, E_NO_MEMORY. */
enum rushmore_status rushmore__decode(wchar_t *text, const char *utf8);
/* False if the font lacks it. */
bool rushmore__measure(wchar_t character, struct rushmore__metrics *metrics);
int rushmore__kerning(wchar_t first, wchar_t second);
void rushmore__line_metrics(int *ascent, int *descent);
/* False if there is no memory. */
bool rushmore__set_glyph(const struct rushmore__page *page, wchar_t character,
			 float pen);

#endif
