// SPDX-License-Identifier: BSD-2-Clause
/* The viewer's controls: where they are, and what touching them means. */
#include <math.h>
#include <rushmore/service.h>
#include <sys/param.h>

#include "viewer.h"

#define TIMELINE ((struct box){ 24, 704, 912, 72 })
#define PLAY_BUTTON ((struct box){ 36, 716, 64, 48 })
#define TIME_SLIDER ((struct box){ 120, 716, 640, 48 })
#define TIME_TEXT ((struct box){ 764, 716, 152, 48 })
#define OPEN_BUTTON ((struct box){ 380, 540, 200, 52 })

#define SIDEBAR ((struct box){ 960, 88, 296, 688 })
#define COLUMN_X 980
#define COLUMN_WIDTH 256
#define ITEMS_Y 136
#define ITEM_PITCH 48
#define SLICE_Y 348
#define WIDTH_Y 444
#define LEVEL_Y 540
#define LOWER_BUTTON ((struct box){ COLUMN_X, SLICE_Y + 32, 40, 40 })
#define HIGHER_BUTTON ((struct box){ COLUMN_X + 216, SLICE_Y + 32, 40, 40 })
#define INVERT_BUTTON ((struct box){ COLUMN_X, 644, 122, 48 })
#define RESET_BUTTON ((struct box){ COLUMN_X + 134, 644, 122, 48 })
#define GRANT_Y 724

/* Dragging this far over the picture changes a value by the initial width. */
#define DRAG_PIXELS 400

static struct box in_column(int y, int height)
{
	return (struct box){ COLUMN_X, y, COLUMN_WIDTH, height };
}

static struct box item_button(int item)
{
	return in_column(ITEMS_Y + item * ITEM_PITCH, ITEM_PITCH - 8);
}

static struct slider time_slider(const struct scan *scan)
{
	return (struct slider){ TIME_SLIDER, 0, MAX(scan->volumes - 1, 0) };
}

static struct slider slice_slider(const struct scan *scan)
{
	return (struct slider){ { COLUMN_X + 48, SLICE_Y + 32, 160, 40 },
				0,
				MAX(scan->slices - 1, 0) };
}

/* The app cannot see the values, so the scan's own window sets the scales. */
static struct slider width_slider(const struct scan *scan)
{
	return (struct slider){ in_column(WIDTH_Y + 32, 40), 1,
				clamp(2 * scan->initial.width, 1,
				      MAX(scan->white, 1)) };
}

static struct slider level_slider(const struct scan *scan)
{
	struct setting initial = scan->initial;

	return (struct slider){ in_column(LEVEL_Y + 32, 40),
				MAX(initial.level - initial.width, 0),
				MIN(initial.level + initial.width,
				    scan->white) };
}

void draw_viewport(struct viewer *viewer)
{
	struct window *window = &viewer->window;

	draw_card(window, VIEWPORT, BLACK);
	if (viewer->scan.content) {
		draw_placeholder(&window->draft, viewer->scan.picture);
	} else if (viewer->headline) {
		draw_notice(&window->draft, inset(VIEWPORT, 150), ICON_LOCK,
			    AMBER, viewer->headline, viewer->detail);
		draw_button(window, OPEN_BUTTON, PLAIN, "Open again");
	} else {
		draw_text(&window->draft, VIEWPORT,
			  (struct type){ &font_body, DIM_INK, CENTRE },
			  "Opening %s", viewer->items[viewer->item]);
	}
	window_present(window, VIEWPORT);
}

void draw_timeline(struct viewer *viewer)
{
	struct window *window = &viewer->window;
	const struct scan *scan = &viewer->scan;

	draw_card(window, TIMELINE, CARD);
	draw_icon_button(window, PLAY_BUTTON,
			 scan->volumes > 1 ? PRIMARY : DISABLED,
			 viewer->playing ? ICON_PAUSE : ICON_PLAY);
	draw_slider(window, time_slider(scan), scan->shown.volume);
	if (scan->content)
		draw_text(&window->draft, TIME_TEXT,
			  (struct type){ &font_body, INK, RIGHT },
			  "Time %d of %d", scan->shown.volume + 1,
			  scan->volumes);
	window_present(window, TIMELINE);
}

/* Returns the box, for the value that goes beside it. */
static struct box draw_caption(struct canvas *canvas, int y, const char *text)
{
	draw_text(canvas, in_column(y, 28),
		  (struct type){ &font_body, DIM_INK, LEFT }, "%s", text);
	return in_column(y, 28);
}

static void draw_settings(struct window *window, const struct scan *scan)
{
	const struct type value = { &font_strong, INK, RIGHT };
	int left = (int)ceil(rushmore_seconds_left(scan->content));
	struct canvas *canvas = &window->draft;
	struct setting shown = scan->shown;

	draw_text(canvas, draw_caption(canvas, SLICE_Y, "Slice"), value,
		  "%d of %d", shown.slice + 1, scan->slices);
	draw_icon_button(window, LOWER_BUTTON, PLAIN, ICON_MINUS);
	draw_slider(window, slice_slider(scan), shown.slice);
	draw_icon_button(window, HIGHER_BUTTON, PLAIN, ICON_PLUS);
	draw_text(canvas, draw_caption(canvas, WIDTH_Y, "Stored window"), value,
		  "%d", shown.width);
	draw_slider(window, width_slider(scan), shown.width);
	draw_text(canvas, draw_caption(canvas, LEVEL_Y, "Stored level"), value,
		  "%d", shown.level);
	draw_slider(window, level_slider(scan), shown.level);
	draw_button(window, INVERT_BUTTON, shown.invert ? PRIMARY : PLAIN,
		    "Invert");
	draw_button(window, RESET_BUTTON, PLAIN, "Reset");
	fill(canvas, in_column(GRANT_Y - 12, 1), RAISED);
	draw_text(canvas, draw_caption(canvas, GRANT_Y + 4, "Access ends in"),
		  value, "%d:%02d", left / 60, left % 60);
}

void draw_sidebar(struct viewer *viewer)
{
	struct window *window = &viewer->window;

	draw_card(window, SIDEBAR, CARD);
	draw_caption(&window->draft, ITEMS_Y - 34, "Scans");
	for (int i = 0; i < viewer->item_count; i++)
		draw_button(window, item_button(i),
			    i == viewer->item ? PRIMARY : PLAIN,
			    viewer->items[i]);
	if (viewer->scan.content)
		draw_settings(window, &viewer->scan);
	window_present(window, SIDEBAR);
}

/* As in most viewers: across for the window, and down for the level. */
static void drag_over_picture(const struct viewer *viewer, struct setting *to)
{
	const struct window *window = &viewer->window;
	const struct scan *scan = &viewer->scan;
	struct slider width = width_slider(scan), level = level_slider(scan);
	int across = window->touch.at.x - window->landing.at.x;
	int down = window->touch.at.y - window->landing.at.y;

	to->width = clamp(viewer->grabbed.width +
				  across * scan->initial.width / DRAG_PIXELS,
			  width.least, width.most);
	to->level = clamp(viewer->grabbed.level +
				  down * scan->initial.width / DRAG_PIXELS,
			  level.least, level.most);
}

struct setting touched_setting(struct viewer *viewer)
{
	const struct window *window = &viewer->window;
	const struct scan *scan = &viewer->scan;
	struct setting to = scan->shown;

	if (window->touch.phase == RUSHMORE_TOUCH_DOWN)
		viewer->grabbed = to;
	if (is_clicked(window, PLAY_BUTTON))
		viewer->playing = !viewer->playing && scan->volumes > 1;
	if (is_dragged(window, TIME_SLIDER))
		viewer->playing = false;
	if (is_dragged(window, VIEWPORT))
		drag_over_picture(viewer, &to);

	to.volume = slide(window, time_slider(scan), to.volume);
	to.slice = slide(window, slice_slider(scan), to.slice) +
		   is_clicked(window, HIGHER_BUTTON) -
		   is_clicked(window, LOWER_BUTTON);
	to.slice = clamp(to.slice, 0, scan->slices - 1);
	to.width = slide(window, width_slider(scan), to.width);
	to.level = slide(window, level_slider(scan), to.level);
	to.invert ^= is_clicked(window, INVERT_BUTTON);
	if (is_clicked(window, RESET_BUTTON))
		to = (struct setting){ to.slice, to.volume, scan->initial.width,
				       scan->initial.level, false };
	return to;
}

int touched_item(const struct viewer *viewer)
{
	for (int i = 0; i < viewer->item_count; i++)
		if (is_clicked(&viewer->window, item_button(i)))
			return i;
	if (!viewer->scan.content && is_clicked(&viewer->window, OPEN_BUTTON))
		return viewer->item;
	return -1;
}
