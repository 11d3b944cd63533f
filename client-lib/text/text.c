// SPDX-License-Identifier: BSD-2-Clause
/* A text has two canvases, so that the panel never shows half of a number. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "line.h"
#include "type.h"

#define LONGEST_SIDE 2048

struct rushmore_text {
	struct rushmore_text_style style;
	struct rushmore_surface *surface;
	unsigned int shown;
	uint32_t pixels[];
};

static enum rushmore_status paint(struct rushmore_text *text,
				  const wchar_t *line,
				  struct rushmore_canvas *canvas)
{
	const struct rushmore_rect box = text->style.box;
	uint32_t *idle = text->pixels + !text->shown * box.width * box.height;

	*canvas = (struct rushmore_canvas){ idle, box.width, box.height };
	return rushmore__set_line(idle, &text->style, line);
}

enum rushmore_status rushmore_add_text(struct rushmore *rm,
				       const struct rushmore_text_style *style,
				       struct rushmore_text **text)
{
	const struct rushmore_rect box = style->box;
	const struct rushmore_view view = { .x = box.x,
					    .y = box.y,
					    .z = style->z };
	struct rushmore_canvas canvas;
	struct rushmore_text *made;
	enum rushmore_status status;

	*text = NULL;
	if (box.width < 1 || box.width > LONGEST_SIDE || box.height < 1 ||
	    box.height > LONGEST_SIDE || style->alignment > RUSHMORE_RIGHT)
		return RUSHMORE_E_BAD_ARGUMENT;
	made = malloc(sizeof(*made) +
		      2 * sizeof(*made->pixels) * box.width * box.height);
	if (!made)
		return RUSHMORE_E_NO_MEMORY;
	*made = (struct rushmore_text){ .style = *style, .shown = 1 };
	status = paint(made, L"", &canvas);
	if (!status)
		status = rushmore_show_canvas(rm, &canvas, &view,
					      &made->surface);
	made->shown = 0;
	if (status)
		free(made);
	else
		*text = made;
	return status;
}

enum rushmore_status rushmore_text_set(struct rushmore_text *text,
				       const char *format, ...)
{
	char utf8[RUSHMORE_MAX_TEXT + 1];
	wchar_t line[RUSHMORE_MAX_TEXT + 1];
	struct rushmore_canvas canvas;
	enum rushmore_status status;
	va_list values;
	int size;

	va_start(values, format);
	size = vsnprintf(utf8, sizeof(utf8), format, values);
	va_end(values);
	if (size < 0 || size > RUSHMORE_MAX_TEXT)
		return RUSHMORE_E_BAD_TEXT;
	status = rushmore__decode(line, utf8);
	if (!status)
		status = paint(text, line, &canvas);
	/* All of it, since a list of what changed would tell Linux about the text. */
	if (!status)
		status = rushmore_draw(text->surface, &canvas, NULL, 0);
	text->shown ^= !status;
	return status;
}

void rushmore_text_free(struct rushmore_text *text)
{
	if (text)
		rushmore_remove(text->surface);
	free(text);
}
