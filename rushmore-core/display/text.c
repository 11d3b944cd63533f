// SPDX-License-Identifier: BSD-2-Clause
/* Draws a line of text as a picture of its own. No branch depends on the text. */
#include <hal/crypto.h>
#include <string.h>

#include "compositor.h"
#include "font.h"
#include "mask.h"
#include "memory.h"
#include "surface.h"

#define MARGIN 2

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
	uint32_t continues = core_mask_equal(byte >> 6, 2);
	uint32_t more = 3 + core_mask_below(byte, 0xc0) +
			core_mask_below(byte, 0xe0) +
			core_mask_below(byte, 0xf0);
	uint32_t done;

	d->bad |= core_mask_below(0xf4, byte) |
		  ~(continues ^ core_mask_equal(d->bytes_to_come, 0));
	d->character = core_choose(continues, d->character << 6 | (byte & 0x3f),
				   byte & 0x7f >> more);
	d->smallest = core_choose(continues, d->smallest, smallest[more]);
	d->bytes_to_come = core_choose(continues, d->bytes_to_come - 1, more);

	done = core_mask_equal(d->bytes_to_come, 0) & ~core_mask_equal(byte, 0);
	d->bad |= done & (core_mask_below(d->character, d->smallest) |
			  core_mask_below(0x10ffff, d->character) |
			  core_mask_equal(d->character >> 11, 0xd800 >> 11));
	return done;
}

static bool decode(struct line *line, const struct rm_text *text)
{
	struct decoder decoder = { 0 };
	uint32_t bad;

	line->length = 0;
	for (size_t i = 0; i < text->size; i++) {
		uint32_t done = take_byte(&decoder, (uint8_t)text->utf8[i]);
		uint32_t room = core_mask_below(line->length, RM_MAX_TEXT);

		line->characters[line->length] = decoder.character;
		line->length += done & room & 1;
		decoder.bad |= done & ~room;
	}
	bad = decoder.bad | decoder.bytes_to_come;
	hal_wipe(&decoder, sizeof(decoder));
	return !bad && line->length;
}

static void put_pixel(struct core_picture *picture, size_t index,
		      uint32_t colour)
{
	for (size_t i = 0; i < 3; i++)
		picture->bytes[3 * index + i] =
			(uint8_t)(colour >> (16 - 8 * i));
}

static void put_row(struct core_picture *picture, size_t index, uint32_t bits,
		    const struct rm_text *text)
{
	for (size_t x = 0; x < CORE_CELL_WIDTH; x++)
		put_pixel(picture, index + x,
			  core_choose(core_mask_equal(bits >> x & 1, 1),
				      text->ink, text->paper));
}

static void render(struct core_picture *picture, const struct line *line,
		   const struct rm_text *text)
{
	for (size_t i = 0; i < picture->size / 3; i++)
		put_pixel(picture, i, text->paper);
	for (size_t i = 0; i < line->length; i++) {
		struct core_cell cell = core_font_cell(line->characters[i]);
		size_t corner =
			MARGIN * (picture->width + 1U) + i * CORE_CELL_WIDTH;

		for (size_t y = 0; y < CORE_CELL_HEIGHT; y++)
			put_row(picture, corner + y * picture->width,
				cell.rows[y], text);
	}
}

static enum rushmore_status draw_locked(const struct rm_caller *caller,
					struct core_surface *surface,
					const struct line *line,
					const struct rm_text *text)
{
	struct core_picture *back = &surface->back;
	size_t width = line->length * CORE_CELL_WIDTH + MARGIN + MARGIN;
	size_t height = CORE_CELL_HEIGHT + 2 * MARGIN;
	const struct core_call *call = caller->call_state;
	uint64_t read_ends =
		call->read_ends ?: core_app(caller->slot)->read_ends;
	enum rushmore_status status =
		core_begin_picture_locked(caller, surface, 3 * width * height);

	if (status)
		return status;
	back->format = RM_FORMAT_RGB888;
	back->width = (uint16_t)width;
	back->height = (uint16_t)height;
	back->ends = read_ends ? read_ends : HAL_NEVER;
	render(back, line, text);
	return core_present_locked(caller, surface, &text->view);
}

enum rushmore_status rm_draw_text(const struct rm_caller *caller,
				  uint32_t number, const struct rm_text *text)
{
	struct core_surface *surface = core_surface(caller, number);
	enum rushmore_status status = RUSHMORE_E_BAD_TEXT;
	struct line line;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	if (decode(&line, text)) {
		core_lock();
		status = draw_locked(caller, surface, &line, text);
		/* Text has no next frame to keep a buffer for. */
		if (status != RUSHMORE_E_BUSY)
			core_picture_free_locked(caller->slot, &surface->back);
		if (!status)
			core_flip_locked();
		core_unlock();
	}
	hal_wipe(&line, sizeof(line));
	return status;
}
