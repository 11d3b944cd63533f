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
	[ICON_STACK] = { "0240824402 044684 064886", 0.7f },
	[ICON_PAN] = { "4048 0484 314051 374857 130415 738475", 0.7f },
	[ICON_WINDOW] = { "33535535 3533 4041 4748 0414 7484 1122 7162 1726 7766",
			  0.7f },
	[ICON_LIST] = { "0181 0484 0787", 0.7f },
	[ICON_RULER] = { "0660822806 2435 4253", 0.7f },
	[ICON_ANGLE] = { "700888 354648", 0.7f },
	[ICON_REGION] = { "31517284765737160412 1231", 0.7f },
	[ICON_FIT] = { "020020 608082 868868 280806", 0.7f },
	[ICON_PIXEL] = { "021117 777162 4343 4545", 0.7f },
	[ICON_ROTATE] = { "766738160412305072 707252", 0.7f },
	[ICON_FLIP] = { "4048 21270721 61678761", 0.7f },
	[ICON_INVERT] = { "0080880800 0880 3883 6886", 0.7f },
	[ICON_UNDO] = { "300336 036385876838", 0.7f },
	[ICON_SPLIT] = { "0181870701 4147", 0.7f },
	[ICON_LINK] = { "321203051636 527283857656 2464", 0.7f },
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
