// SPDX-License-Identifier: BSD-2-Clause
#include "type.h"

#include <iconv.h>
#include <pthread.h>
#include <string.h>

/* It trusts its font, which is why an app cannot bring another. */
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

extern const unsigned char rushmore__font[];

static stbtt_fontinfo parsed;

static void parse_font(void)
{
	stbtt_InitFont(&parsed, rushmore__font, 0);
}

static const stbtt_fontinfo *font(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, parse_font);
	return &parsed;
}

enum rushmore_status rushmore__decode(wchar_t *text, const char *utf8)
{
	size_t size = strlen(utf8) + 1, room = size * sizeof(*text), result;
	char *from = (char *)utf8, *to = (char *)text;
	iconv_t decoder;

	if (size > RUSHMORE_MAX_TEXT + 1)
		return RUSHMORE_E_BAD_TEXT;
	decoder = iconv_open("WCHAR_T", "UTF-8");
	if (decoder == (iconv_t)-1)
		return RUSHMORE_E_NO_MEMORY;
	result = iconv(decoder, &from, &size, &to, &room);
	iconv_close(decoder);
	return result ? RUSHMORE_E_BAD_TEXT : RUSHMORE_OK;
}

bool rushmore__measure(wchar_t character, struct rushmore__metrics *metrics)
{
	const int glyph = character < L' ' ?
				  0 :
				  stbtt_FindGlyphIndex(font(), (int)character);

	stbtt_GetGlyphHMetrics(font(), glyph, &metrics->advance, NULL);
	metrics->has_ink = !stbtt_IsGlyphEmpty(font(), glyph);
	return glyph;
}

int rushmore__kerning(wchar_t first, wchar_t second)
{
	return stbtt_GetCodepointKernAdvance(font(), (int)first, (int)second);
}

void rushmore__line_metrics(int *ascent, int *descent)
{
	stbtt_GetFontVMetrics(font(), ascent, descent, NULL);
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

bool rushmore__set_glyph(const struct rushmore__page *page, wchar_t character,
			 float pen)
{
	struct rushmore_rect glyph = { 0 };
	unsigned char *coverage = stbtt_GetCodepointBitmapSubpixel(
		font(), page->scale, page->scale, pen - floorf(pen), 0,
		(int)character, &glyph.width, &glyph.height, &glyph.x,
		&glyph.y);

	if (!coverage)
		return !glyph.width || !glyph.height;
	for (int row = 0; row < glyph.height; row++) {
		for (int column = 0; column < glyph.width; column++) {
			const int x = (int)floorf(pen) + glyph.x + column;
			const int y = page->baseline + glyph.y + row;

			if (x >= 0 && x < page->width && y >= 0 &&
			    y < page->height)
				page->pixels[y * page->width + x] = blend(
					page->pixels[y * page->width + x],
					page->ink,
					coverage[row * glyph.width + column]);
		}
	}
	stbtt_FreeBitmap(coverage, NULL);
	return true;
}
