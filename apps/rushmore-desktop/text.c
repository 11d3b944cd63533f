// SPDX-License-Identifier: BSD-2-Clause
/* A stroke font. A glyph is lines through points "xy" on a grid of 6 by 8. */
#include <ctype.h>

#include "canvas.h"

#define GRID_HEIGHT 8
#define ADVANCE 8.4f
#define NARROWER 0.85f

/* clang-format off */
static const char *const glyphs[128] = {
	['A'] = "083068 1555", ['B'] = "080040515344046567584808",
	['C'] = "615040201103051728485867", ['D'] = "08004051636557480808",
	['E'] = "60000868 0444", ['F'] = "600008 0444",
	['G'] = "61504020110305172848586764 3464", ['H'] = "0008 6068 0464",
	['I'] = "3038 1050 1858", ['J'] = "50574838281707",
	['K'] = "0008 601468 0414", ['L'] = "000868", ['M'] = "0800356068",
	['N'] = "08006860", ['O'] = "20405163655748281705031120",
	['P'] = "08005061645505", ['Q'] = "20405163655748281705031120 4668",
	['R'] = "08005061635404 3468", ['S'] = "615010010314546567581807",
	['T'] = "0060 3038", ['U'] = "0006172848576660", ['V'] = "003860",
	['W'] = "0018335860", ['X'] = "0068 6008", ['Y'] = "003460 3438",
	['Z'] = "00600868", ['0'] = "20405162665748281706021120",
	['1'] = "123038 1858", ['2'] = "01105061630868",
	['3'] = "01105061635424 546567581807", ['4'] = "58500666",
	['5'] = "600004546567581807", ['6'] = "5020110207185867655404",
	['7'] = "006028", ['8'] = "14030110506163541405071858676554",
	['9'] = "1848576661501001031464", [':'] = "3232 3737",
	['%'] = "0860 1111 5757", ['.'] = "3838", ['-'] = "1454",
};
/* clang-format on */

static struct point on_grid(const char *xy, struct point corner, float unit)
{
	return (struct point){ corner.x +
				       (float)(xy[0] - '0') * unit * NARROWER,
			       corner.y + (float)(xy[1] - '0') * unit };
}

static void draw_glyph(struct canvas *canvas, const char *path,
		       struct point corner, float unit, struct pen pen)
{
	while (path[2]) {
		if (path[2] == ' ') {
			path += 3;
			continue;
		}
		draw_line(canvas, on_grid(path, corner, unit),
			  on_grid(path + 2, corner, unit), pen);
		path += 2;
	}
}

void draw_text(struct canvas *canvas, struct point top_left, float size,
	       uint32_t colour, const char *text)
{
	struct pen pen = { colour, 0.6f + size / 14 };
	float unit = size / GRID_HEIGHT;

	for (; *text; text++) {
		const char *path = glyphs[toupper((unsigned char)*text) % 128];

		if (path)
			draw_glyph(canvas, path, top_left, unit, pen);
		top_left.x += ADVANCE * unit;
	}
}
