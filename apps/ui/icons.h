/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef UI_ICONS_H
#define UI_ICONS_H

#include "canvas.h"

enum icon {
	ICON_PLAY,
	ICON_PAUSE,
	ICON_LOCK,
	ICON_TICK,
	ICON_CROSS,
	ICON_MINUS,
	ICON_PLUS,
	ICON_SCAN,
	ICON_GRID,
	ICON_FACE,
	ICON_STACK,
	ICON_PAN,
	ICON_WINDOW,
	ICON_LIST,
	ICON_RULER,
	ICON_ANGLE,
	ICON_REGION,
	ICON_FIT,
	ICON_PIXEL,
	ICON_ROTATE,
	ICON_FLIP,
	ICON_INVERT,
	ICON_UNDO,
	ICON_SPLIT,
	ICON_LINK,
};

void draw_icon(struct canvas *canvas, enum icon icon, struct point centre,
	       float size, uint32_t colour);

#endif
