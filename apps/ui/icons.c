// SPDX-License-Identifier: BSD-2-Clause
/* An icon is lines through points "xy", on a grid from 0 to 8. */
#include "icons.h"

#define GRID 8

static const struct {
	const char *path;
	float weight; /* in steps of the grid */
} icons[] = {
	[ICON_PLAY] = { "21742721 32643632 3454", 1.5f },
	[ICON_PAUSE] = { "2127 6167", 2 },
	[ICON_LOCK] = { "1474781814 242130506164 4646", 0.9f },
	[ICON_TICK] = { "143672", 1.1f },
	[ICON_CROSS] = { "1177 7117", 1.1f },
	[ICON_MINUS] = { "1474", 1.1f },
	[ICON_PLUS] = { "1474 4147", 1.1f },
	[ICON_SCAN] = { "042431576484", 0.9f },
	[ICON_GRID] = { "1111 4141 7171 1414 4444 7474 1717 4747 7777", 1.9f },
	[ICON_FACE] = { "020020 608082 868868 280806 3333 5353 25365665",
			0.9f },
};

static struct point on_grid(const char *xy, struct point centre, float step)
{
	return (struct point){
		centre.x + ((float)(xy[0] - '0') - GRID / 2.0f) * step,
		centre.y + ((float)(xy[1] - '0') - GRID / 2.0f) * step
	};
}

void draw_icon(struct canvas *canvas, enum icon icon, struct point centre,
	       float size, uint32_t colour)
{
	const char *path = icons[icon].path;
	float step = size / GRID;
	struct pen pen = { colour, icons[icon].weight * step };

	while (path[2]) {
		if (path[2] == ' ') {
			path += 3;
			continue;
		}
		draw_line(canvas, on_grid(path, centre, step),
			  on_grid(path + 2, centre, step), pen);
		path += 2;
	}
}
