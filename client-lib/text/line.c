// SPDX-License-Identifier: BSD-2-Clause
#include "line.h"

#include <stdlib.h>

/* It trusts its font, which is why an app cannot bring another. */
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

extern const unsigned char rushmore__font[];

struct page {
	stbtt_fontinfo font;
	const struct rushmore_text_style *style;
	uint32_t *pixels;
	float scale;
	int baseline;
};

/* In the font's units, with the kerning to the next character. */
static int advance_of(const stbtt_fontinfo *font, const wchar_t *character)
{
	int advance;

	stbtt_GetCodepointHMetrics(font, (int)character[0], &advance, NULL);
	return advance + stbtt_GetCodepointKernAdvance(font, (int)character[0],
						       (int)character[1]);
}

static uint32_t blend(uint32_t under, uint32_t ink, uint32_t in_255ths)
{
	uint32_t mixed = 0;

	for (int shift = 0; shift < 24; shift += 8)
		mixed |= ((under >> shift & 0xff) * (255 - in_255ths) +
			  (ink >> shift & 0xff) * in_255ths + 127) /
				 255
			 << shift;
	return mixed;
}

static bool set_glyph(const struct page *page, int character, float pen)
{
	const struct rushmore_rect box = page->style->box;
	struct rushmore_rect glyph = { 0 };
	unsigned char *coverage = stbtt_GetCodepointBitmapSubpixel(
		&page->font, page->scale, page->scale, pen - floorf(pen), 0,
		character, &glyph.width, &glyph.height, &glyph.x, &glyph.y);

	if (!coverage)
		return !glyph.width || !glyph.height;
	for (int row = 0; row < glyph.height; row++) {
		for (int column = 0; column < glyph.width; column++) {
			const int x = (int)floorf(pen) + glyph.x + column;
			const int y = page->baseline + glyph.y + row;

			if (x >= 0 && x < box.width && y >= 0 && y < box.height)
				page->pixels[y * box.width + x] = blend(
					page->pixels[y * box.width + x],
					page->style->ink,
					coverage[row * glyph.width + column]);
		}
	}
	stbtt_FreeBitmap(coverage, NULL);
	return true;
}

enum rushmore_status rushmore__set_line(uint32_t *pixels,
					const struct rushmore_text_style *style,
					const wchar_t *line)
{
	const struct rushmore_rect box = style->box;
	struct page page = { .style = style, .pixels = pixels };
	int ascent, descent, length = 0, margin;
	float pen;

	stbtt_InitFont(&page.font, rushmore__font, 0);
	stbtt_GetFontVMetrics(&page.font, &ascent, &descent, NULL);
	for (const wchar_t *character = line; *character; character++) {
		if (*character < L' ' ||
		    !stbtt_FindGlyphIndex(&page.font, (int)*character))
			return RUSHMORE_E_NO_GLYPH;
		length += advance_of(&page.font, character);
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
	for (; *line; pen += page.scale * (float)advance_of(&page.font, line++))
		if (!set_glyph(&page, (int)*line, pen))
			return RUSHMORE_E_NO_MEMORY;
	return RUSHMORE_OK;
}
