// SPDX-License-Identifier: BSD-2-Clause
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FIRST_CHARACTER 0x20
#define CHARACTERS (0x100 - FIRST_CHARACTER)
#define MAX_LINE 256

struct glyph {
	uint32_t offset; /* in the font's coverage */
	int32_t advance;
	int8_t left, top; /* from the pen, which is on the baseline */
	uint8_t width, height;
};

struct font {
	int32_t capital_height;
	struct glyph glyphs[CHARACTERS];
	uint8_t coverage[];
};

static const struct glyph *take_glyph(const struct font *font,
				      const char **text)
{
	const uint8_t *next = (const uint8_t *)*text;
	unsigned int character = *next++;

	if ((character & 0xfe) == 0xc2 && (*next & 0xc0) == 0x80)
		character = (character & 3) << 6 | (*next++ & 0x3f);
	else if (character >= 0x80)
		character = '?';
	while ((*next & 0xc0) == 0x80)
		next++;
	*text = (const char *)next;
	return &font->glyphs[character < FIRST_CHARACTER ?
				     0 :
				     character - FIRST_CHARACTER];
}

static int width_of(const struct font *font, const char *text, const char *end)
{
	int width = 0;

	while (text < end)
		width += take_glyph(font, &text)->advance;
	return width;
}

int text_width(const struct font *font, const char *text)
{
	return width_of(font, text, text + strlen(text));
}

static void draw_glyph(struct canvas *canvas, int x, int baseline,
		       struct type type, const struct glyph *glyph)
{
	const uint8_t *coverage = type.font->coverage + glyph->offset;

	for (int row = 0; row < glyph->height; row++)
		for (int column = 0; column < glyph->width; column++) {
			unsigned int in_255ths = *coverage++;

			if (in_255ths)
				blend(canvas, x + glyph->left + column,
				      baseline + glyph->top + row, type.colour,
				      in_255ths + (in_255ths >> 7));
		}
}

static void draw_run(struct canvas *canvas, struct box box, struct type type,
		     const char *text, const char *end)
{
	struct canvas within = { canvas->pixels, overlap(canvas->clip, box) };
	int spare = box.width - width_of(type.font, text, end);
	int left = box.x + (spare > 0 ? spare * (int)type.alignment / 2 : 0);
	int baseline = box.y + (box.height + type.font->capital_height) / 2;

	while (text < end) {
		const struct glyph *glyph = take_glyph(type.font, &text);

		draw_glyph(&within, left, baseline, type, glyph);
		left += glyph->advance;
	}
}

void draw_text(struct canvas *canvas, struct box box, struct type type,
	       const char *format, ...)
{
	char line[MAX_LINE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	draw_run(canvas, box, type, line, line + strlen(line));
}

/* A line has at least one word. */
static const char *end_of_line(const struct font *font, const char *text,
			       int width)
{
	const char *end = text + strcspn(text, " ");

	while (*end) {
		const char *further = end + 1 + strcspn(end + 1, " ");

		if (width_of(font, text, further) > width)
			break;
		end = further;
	}
	return end;
}

void draw_paragraph(struct canvas *canvas, struct box box, struct type type,
		    const char *text)
{
	struct box line = box;

	line.height = 2 * type.font->capital_height + 2;
	while (*text && line.y + line.height <= box.y + box.height) {
		const char *end = end_of_line(type.font, text, box.width);

		draw_run(canvas, line, type, text, end);
		text = end + strspn(end, " ");
		line.y += line.height;
	}
}
