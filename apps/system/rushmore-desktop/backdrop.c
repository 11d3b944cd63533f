// SPDX-License-Identifier: BSD-2-Clause
/* The wallpaper, the bar, the dock, and a window around each widget. */
#include <sys/utsname.h>

#include "scene.h"

#define BAR_HEIGHT 36
#define TITLE_HEIGHT 40
#define PADDING 12
#define ICON 44
#define ICON_PITCH 58

static unsigned int glow(int x, int y, int radius)
{
	int closeness = 256 - (x * x + y * y) / (radius * radius / 256);

	return closeness > 0 ? (unsigned int)(closeness * closeness) >> 9 : 0;
}

static void draw_wallpaper(struct canvas *canvas)
{
	for (int y = 0; y < HEIGHT; y++) {
		uint32_t sky =
			mix(0x141c46, 0x34205e, (unsigned int)y * 256 / HEIGHT);

		for (int x = 0; x < WIDTH; x++)
			canvas->pixels[y][x] = mix(
				mix(sky, 0x19c2c9, glow(x - 60, y - 60, 760)),
				0xff6a8a, glow(x - 1230, y - 800, 720));
	}
}

static void draw_bar(struct canvas *canvas)
{
	struct utsname system = { 0 };

	uname(&system);
	fill_rounded(canvas, (struct box){ 0, 0, WIDTH, BAR_HEIGHT }, 0,
		     0xa0080b18);
	fill_rounded(canvas, (struct box){ 20, 11, 14, 14 }, 7, TEAL);
	draw_text(canvas, (struct box){ 46, 0, 60, BAR_HEIGHT },
		  (struct type){ &font_strong, INK, LEFT }, "%s",
		  system.sysname);
	draw_text(canvas, (struct box){ 102, 0, 200, BAR_HEIGHT },
		  (struct type){ &font_body, DIM_INK, LEFT }, "Normal world");
	for (int i = 0; i < 4; i++)
		fill_rounded(
			canvas,
			(struct box){ 1190 + 6 * i, 20 - 3 * i, 4, 5 + 3 * i },
			1, INK);
	fill_rounded(canvas, (struct box){ 1230, 12, 26, 13 }, 4, INK);
	fill_rounded(canvas, (struct box){ 1257, 16, 2, 5 }, 1, INK);
}

static void draw_dock(struct canvas *canvas)
{
	static const uint32_t colours[] = { BLUE,  TEAL,   AMBER,
					    CORAL, VIOLET, DIM_INK };
	static const char *const initials[] = { "V", "F", "N", "M", "T", "S" };
	const int count = sizeof(colours) / sizeof(colours[0]);
	const int left = (WIDTH - count * ICON_PITCH + ICON_PITCH - ICON) / 2;

	fill_rounded(
		canvas,
		(struct box){ left - 14, 728, count * ICON_PITCH + 14, 62 }, 18,
		0x90080b18);
	for (int i = 0; i < count; i++) {
		struct box icon = { left + i * ICON_PITCH, 737, ICON, ICON };

		fill_rounded(canvas, icon, 12, colours[i]);
		draw_text(canvas, icon,
			  (struct type){ &font_heading, NIGHT, CENTRE }, "%s",
			  initials[i]);
	}
}

static void draw_window(struct canvas *canvas, const struct widget *widget)
{
	struct box in = widget->box;
	struct box frame = { in.x - PADDING, in.y - TITLE_HEIGHT,
			     in.width + 2 * PADDING,
			     in.height + TITLE_HEIGHT + PADDING };

	fill_rounded(canvas, frame, 14, 0xd80b1024);
	draw_text(canvas,
		  (struct box){ in.x + 6, frame.y, in.width, TITLE_HEIGHT },
		  (struct type){ &font_small, DIM_INK, LEFT }, "%s",
		  widget->title);
	for (int i = 1; i <= 3; i++)
		fill_rounded(canvas,
			     (struct box){ in.x + in.width - 12 * i,
					   frame.y + 18, 5, 5 },
			     2, 0x908fa0c4);
	if (widget->draw_still)
		widget->draw_still(canvas, in);
}

void draw_backdrop(struct canvas *canvas)
{
	draw_wallpaper(canvas);
	draw_bar(canvas);
	draw_dock(canvas);
	for (size_t i = 0; i < widget_count; i++)
		draw_window(canvas, &widgets[i]);
}
