// SPDX-License-Identifier: BSD-2-Clause
/* Draws a line of text as a picture of its own. No branch depends on the text. */
#include <display/service.h>

#include "glyphs.h"
#include "mask.h"

/* In pixels at a zoom of 1. The glyphs are made for a zoom of 2. */
#define CELL 6
#define MARGIN 2
#define HEIGHT 16

#define FIRST_PEN (2 * MARGIN)
/* Each row has room for what reaches back, and for the widest that a line can be. */
#define ROW(length) (((length) + 4) * RM__GLYPH_WIDTH)

static uint8_t coverage[(RM__LINE_HEIGHT + 1) * ROW(RM_MAX_TEXT)];
static uint8_t picture[3 * RM_CONTENT_MAX_SIDE * HEIGHT * RM_MAX_ZOOM];

struct line {
	uint32_t characters[RM_MAX_TEXT + 1];
	uint32_t length;
};

/* UTF-8, a byte at a time. `bad` is not zero once it has gone wrong. */
struct decoder {
	uint32_t character, smallest, bytes_to_come, bad;
};

/* Returns a mask: whether this byte completes a character other than NUL. */
static uint32_t take_byte(struct decoder *d, uint32_t byte)
{
	static const uint32_t smallest[] = { 0, 0x80, 0x800, 0x10000 };
	uint32_t continues = mask_equal(byte >> 6, 2);
	uint32_t more = 3 + mask_below(byte, 0xc0) + mask_below(byte, 0xe0) +
			mask_below(byte, 0xf0);
	uint32_t done;

	d->bad |= mask_below(0xf4, byte) |
		  ~(continues ^ mask_equal(d->bytes_to_come, 0));
	d->character = choose(continues, d->character << 6 | (byte & 0x3f),
			      byte & 0x7f >> more);
	d->smallest = choose(continues, d->smallest, smallest[more]);
	d->bytes_to_come = choose(continues, d->bytes_to_come - 1, more);

	done = mask_equal(d->bytes_to_come, 0) & ~mask_equal(byte, 0);
	d->bad |= done & (mask_below(d->character, d->smallest) |
			  mask_below(0x10ffff, d->character) |
			  mask_equal(d->character >> 11, 0xd800 >> 11));
	return done;
}

static bool decode(struct line *line, const struct rm_text *text)
{
	struct decoder decoder = { 0 };
	uint32_t bad;

	line->length = 0;
	for (size_t i = 0; i < text->size; i++) {
		uint32_t done = take_byte(&decoder, (uint8_t)text->utf8[i]);
		uint32_t room = mask_below(line->length, RM_MAX_TEXT);

		line->characters[line->length] = decoder.character;
		line->length += done & room & 1;
		decoder.bad |= done & ~room;
	}
	bad = decoder.bad | decoder.bytes_to_come;
	rm_wipe(&decoder, sizeof(decoder));
	return !bad && line->length;
}

static const struct rm__glyph *find_glyph(uint32_t character)
{
	uint32_t first = 0;

	for (uint32_t count = rm__glyph_count; count > 1; count -= count / 2)
		first += count / 2 &
			 ~mask_below(character,
				     rm__glyphs[first + count / 2].character);
	return &rm__glyphs[first &
			   mask_equal(rm__glyphs[first].character, character)];
}

/* Goes over the largest box that a glyph can have. */
static void add_glyph(uint8_t *to, size_t row, const struct rm__glyph *glyph)
{
	for (uint32_t y = 0; y < RM__LINE_HEIGHT; y++, to += row) {
		const uint32_t first =
			glyph->offset + (y - glyph->top) * glyph->width;
		const uint32_t width = glyph->width & mask_below(y - glyph->top,
								 glyph->height);

		for (uint32_t x = 0; x < RM__GLYPH_WIDTH; x++) {
			const uint32_t inside = mask_below(x, width);
			const uint32_t level =
				rm__coverage[(first + x) & inside] & inside;

			to[x] = (uint8_t)choose(mask_below(to[x], level), level,
						to[x]);
		}
	}
}

/* Returns how wide the ink is, with both margins. */
static uint32_t compose(const struct line *line)
{
	uint32_t pen = FIRST_PEN, ink = 0;

	for (size_t i = 0; i < line->length; i++) {
		const struct rm__glyph *glyph = find_glyph(line->characters[i]);

		add_glyph(coverage + pen + glyph->left, ROW(line->length),
			  glyph);
		pen += glyph->advance;
		ink = choose(mask_equal(glyph->width, 0), ink, pen);
	}
	return ink + FIRST_PEN;
}

/* Where the middle of a pixel lies among the glyphs', in 65536ths. */
static uint32_t source_of(uint32_t pixel, uint32_t step)
{
	const uint32_t middle = pixel * step + step / 2;

	return (middle - 0x8000) & ~mask_below(middle, 0x8000);
}

static uint32_t blend(uint32_t from, uint32_t to, uint32_t part)
{
	return (from * (256 - part) + to * part + 128) >> 8;
}

static void paint_row(uint8_t *to, size_t width, const uint8_t *upper,
		      const uint8_t *lower, uint32_t down, uint32_t step,
		      const struct rm_text *text)
{
	for (uint32_t x = 0; x < width; x++) {
		const uint32_t at = source_of(x, step), left = at >> 16,
			       across = at >> 8 & 0xff;
		uint32_t level = blend(
			blend(upper[left], upper[left + 1], across),
			blend(lower[left], lower[left + 1], across), down);

		level += level >> 7;
		for (int shift = 16; shift >= 0; shift -= 8)
			*to++ = (uint8_t)blend(text->paper >> shift & 0xff,
					       text->ink >> shift & 0xff,
					       level);
	}
}

static void paint(const struct line *line, size_t width,
		  const struct rm_text *text)
{
	const uint32_t zoom = text->view.zoom, step = 0x20000 / zoom;
	/* Dividing integers takes a varying time on this core. */
	const uint32_t to_fit =
		(uint32_t)((float)compose(line) * 0x10000 / (float)width);
	const uint32_t across = choose(mask_below(step, to_fit), to_fit, step);
	const size_t row = ROW(line->length);

	for (uint32_t y = 0; y < HEIGHT * zoom; y++) {
		const uint32_t at = source_of(y, step);
		const uint8_t *upper =
			coverage + (at >> 16) * row + RM__GLYPH_WIDTH;

		paint_row(picture + 3 * width * y, width, upper, upper + row,
			  at >> 8 & 0xff, across, text);
	}
	rm_wipe(coverage, RM__LINE_HEIGHT * row);
}

enum rushmore_status rm_draw_text(const struct rm_caller *caller,
				  uint32_t number, const struct rm_text *text)
{
	enum rushmore_status status = RUSHMORE_E_BAD_TEXT;
	const size_t zoom = text->view.zoom, height = HEIGHT * zoom;
	struct rm_view view = text->view;
	struct line line;
	size_t width;

	if (!zoom || zoom > RM_MAX_ZOOM)
		return RUSHMORE_E_BAD_VIEW;
	view.zoom = 1;
	if (decode(&line, text) && (width = (CELL * line.length + 2 * MARGIN) *
					    zoom) <= RM_CONTENT_MAX_SIDE) {
		paint(&line, width, text);
		status =
			rm_show_pixels(caller, number, picture, (uint16_t)width,
				       (uint16_t)height, &view);
		rm_wipe(picture, 3 * width * height);
	}
	rm_wipe(&line, sizeof(line));
	return status;
}
