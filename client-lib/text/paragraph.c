// SPDX-License-Identifier: BSD-2-Clause
/* There is no kerning, so that a sender can tell from the advances alone what will fit. */
#include "type.h"

#define NO_BREAK_SPACE 0xa0
#define PITCH(size) ((size)*4 / 3)
#define LARGEST 512

static int advance_of(wchar_t character)
{
	struct rushmore__metrics metrics;
	const bool is_space = character == L' ' || character == NO_BREAK_SPACE;

	return rushmore__measure(character, &metrics) &&
			       (metrics.has_ink || is_space) ?
		       metrics.advance :
		       0;
}

/* Returns the break that ends the line, with its length, or NULL if a word is too long. */
static const wchar_t *end_of_line(const wchar_t *text, int room, int *length)
{
	const wchar_t *end = NULL;

	for (int used = 0; used <= room; used += advance_of(*text++)) {
		if (*text && *text != L'\n' && *text != L' ')
			continue;
		end = text;
		*length = used;
		if (*text != L' ')
			break;
	}
	return end;
}

/* 0 if it does not fit. */
static int count_lines(const wchar_t *text, struct rushmore_rect box, int size)
{
	int count = 0, length;

	do
		text = end_of_line(text, box.width * RUSHMORE__EM / size,
				   &length);
	while (text && ++count * PITCH(size) <= box.height && *text++);
	return text && count * PITCH(size) <= box.height ? count : 0;
}

static bool set(struct rushmore__page *page,
		const struct rushmore_paragraph *paragraph, const wchar_t *text,
		int size)
{
	const struct rushmore_rect box = paragraph->box;

	page->scale = (float)size / RUSHMORE__EM;
	page->baseline =
		box.y +
		(box.height - count_lines(text, box, size) * PITCH(size)) / 2 +
		size;
	do {
		int length = 0;
		const wchar_t *end = end_of_line(
			text, box.width * RUSHMORE__EM / size, &length);
		float pen = (float)box.x +
			    ((float)box.width - page->scale * (float)length) *
				    (float)paragraph->alignment /
				    RUSHMORE_RIGHT;

		for (; text < end;
		     pen += page->scale * (float)advance_of(*text++))
			if (!rushmore__set_glyph(page, *text, pen))
				return false;
		page->baseline += PITCH(size);
	} while (*text++);
	return true;
}

enum rushmore_status
rushmore_paint_paragraph(uint32_t *pixels, int width, int height,
			 const struct rushmore_paragraph *paragraph,
			 const char *utf8)
{
	const struct rushmore_rect box = paragraph->box;
	struct rushmore__page page = { pixels, width, height,
				       .ink = paragraph->ink };
	wchar_t text[RUSHMORE_MAX_TEXT + 1];
	enum rushmore_status status = rushmore__decode(text, utf8);
	int size = paragraph->largest;

	if (box.x < 0 || box.y < 0 || box.width < 1 || box.height < 1 ||
	    box.width > width - box.x || box.height > height - box.y ||
	    width > UINT16_MAX || paragraph->smallest < 1 || size > LARGEST ||
	    paragraph->alignment > RUSHMORE_RIGHT)
		return RUSHMORE_E_BAD_ARGUMENT;
	for (const wchar_t *at = text; !status && *at; at++)
		if (*at != L'\n' && advance_of(*at) <= 0)
			status = RUSHMORE_E_NO_GLYPH;
	if (status)
		return status;
	while (size >= paragraph->smallest && !count_lines(text, box, size))
		size--;
	if (size < paragraph->smallest)
		return RUSHMORE_E_BAD_TEXT;
	return set(&page, paragraph, text, size) ? RUSHMORE_OK :
						   RUSHMORE_E_NO_MEMORY;
}
