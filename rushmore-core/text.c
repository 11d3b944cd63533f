// SPDX-License-Identifier: BSD-2-Clause
/* Draws a line of text as a picture of its own. */
#include <hal/crypto.h>
#include <string.h>

#include "font.h"
#include "internal.h"

#define MARGIN 2
#define INVALID UINT32_MAX

struct line {
	uint32_t characters[RM_MAX_TEXT];
	size_t length;
};

static size_t continuation_bytes(uint8_t lead)
{
	return (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
}

static uint32_t take_character(const uint8_t **next, const uint8_t *end)
{
	static const uint32_t smallest[] = { 0, 0x80, 0x800, 0x10000 };
	uint8_t lead = *(*next)++;
	size_t more = continuation_bytes(lead);
	uint32_t character = lead & (0x7f >> more);

	if (lead < 0x80)
		return lead;
	if (!more || lead > 0xf4 || more > (size_t)(end - *next))
		return INVALID;
	for (size_t i = 0; i < more; i++) {
		if ((**next & 0xc0) != 0x80)
			return INVALID;
		character = character << 6 | (*(*next)++ & 0x3f);
	}
	if (character < smallest[more] || character > 0x10ffff ||
	    (character >= 0xd800 && character <= 0xdfff))
		return INVALID;
	return character;
}

static bool decode(struct line *line, const struct rm_text *text)
{
	const uint8_t *next = (const uint8_t *)text->utf8;
	const uint8_t *end = next + text->size;

	for (line->length = 0; next < end; line->length++) {
		if (line->length == RM_MAX_TEXT)
			return false;
		line->characters[line->length] = take_character(&next, end);
		if (line->characters[line->length] == INVALID)
			return false;
	}
	return line->length > 0;
}

static void put_pixel(struct rm_picture *picture, size_t index, uint32_t colour)
{
	for (size_t i = 0; i < 3; i++)
		picture->bytes[3 * index + i] =
			(uint8_t)(colour >> (16 - 8 * i));
}

static void render(struct rm_picture *picture, const struct line *line,
		   const struct rm_text *text)
{
	for (size_t i = 0; i < picture->size / 3; i++)
		put_pixel(picture, i, text->paper);
	for (size_t i = 0; i < line->length; i++) {
		struct rm_cell cell = rm_font_cell(line->characters[i]);
		size_t corner =
			MARGIN * (picture->width + 1U) + i * RM_CELL_WIDTH;

		for (size_t y = 0; y < RM_CELL_HEIGHT; y++)
			for (size_t x = 0; x < RM_CELL_WIDTH; x++)
				if (cell.rows[y] >> x & 1)
					put_pixel(picture,
						  corner + y * picture->width +
							  x,
						  text->ink);
	}
}

static enum rushmore_status draw_locked(const struct rm_caller *caller,
					struct rm_surface *surface,
					const struct line *line,
					const struct rm_text *text)
{
	struct rm_picture *back = &surface->back;
	size_t width = line->length * RM_CELL_WIDTH + MARGIN + MARGIN;
	size_t height = RM_CELL_HEIGHT + 2 * MARGIN;
	uint64_t read_ends = rm_app(caller->slot)->read_ends;

	if (rm_is_decrypting_locked(surface))
		return RUSHMORE_E_BUSY;
	rm_picture_free_locked(caller->slot, back);
	memset(&surface->verified, 0, sizeof(surface->verified));
	if (!rm_picture_alloc_locked(caller->slot, back, 3 * width * height))
		return RUSHMORE_E_SHARE_FULL;
	back->format = RM_FORMAT_RGB888;
	back->width = (uint16_t)width;
	back->height = (uint16_t)height;
	back->ends = read_ends ? read_ends : HAL_NEVER;
	render(back, line, text);
	return rm_present_locked(caller, surface, &text->view);
}

enum rushmore_status rm_draw_text(const struct rm_caller *caller,
				  uint32_t number, const struct rm_text *text)
{
	struct rm_surface *surface = rm_surface(caller, number);
	enum rushmore_status status = RUSHMORE_E_BAD_TEXT;
	struct line line;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	if (decode(&line, text)) {
		rm_lock();
		status = draw_locked(caller, surface, &line, text);
		/* Text has no next frame to keep a buffer for. */
		if (status != RUSHMORE_E_BUSY)
			rm_picture_free_locked(caller->slot, &surface->back);
		if (!status)
			rm_flip_locked();
		rm_unlock();
	}
	hal_wipe(&line, sizeof(line));
	return status;
}
