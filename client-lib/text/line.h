/* SPDX-License-Identifier: BSD-2-Clause */
/* Sets one line of type. */
#ifndef RUSHMORE__TEXT_LINE_H
#define RUSHMORE__TEXT_LINE_H

#include <rushmore/text.h>
#include <wchar.h>

/* Fills `pixels`, which are as large as the style's box. E_NO_GLYPH, E_NO_MEMORY. */
enum rushmore_status rushmore__set_line(uint32_t *pixels,
					const struct rushmore_text_style *style,
					const wchar_t *line);

#endif
