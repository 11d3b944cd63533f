// SPDX-License-Identifier: BSD-2-Clause
#include "line.h"

#include <math.h>

#include "type.h"

/* In the font's units, with the kerning to the next character. */
static int advance_of(const wchar_t *character)
{
	struct rushmore__metrics metrics;

	rushmore__measure(character[0], &metrics);
	return metrics.advance + rushmore__kerning(character[0], character[1]);
}

enum rushmore_status rushmore__set_line(uint32_t *pixels,
					const struct rushmore_text_style *style,
					const wchar_t *line)
{
	const struct rushmore_rect box = style->box;
	struct rushmore__page page = { pixels, box.width, box.height,
				       .ink = style->ink };
	struct rushmore__metrics metrics;
	int ascent, descent, length = 0, margin;
	float pen;

	rushmore__line_metrics(&ascent, &descent);
	for (const wchar_t *character = line; *character; character++) {
		if (!rushmore__measure(*character, &metrics))
			return RUSHMORE_E_NO_GLYPH;
		length += advance_of(character);
	}
	/* Room for accents above the ascent, and for glyphs that overhang. */
	margin = (ascent - descent) / 8;
	page.scale = fminf((float)box.height /
				   (float)(ascent - descent + 2 * margin),
			   (float)box.width / (float)(length + 2 * margin));
	page.baseline = (int)lroundf(
		((float)box.height + page.scale * (float)(ascent + descent)) /
		2);
	pen = page.scale * (float)margin +
	      ((float)box.width - page.scale * (float)(length + 2 * margin)) *
		      (float)style->alignment / RUSHMORE_RIGHT;

	for (int i = 0; i < box.width * box.height; i++)
		pixels[i] = style->paper;
	for (; *line; pen += page.scale * (float)advance_of(line++))
		if (!rushmore__set_glyph(&page, *line, pen))
			return RUSHMORE_E_NO_MEMORY;
	return RUSHMORE_OK;
}
