// SPDX-License-Identifier: BSD-2-Clause
/* The toolbar, and its menu of windows. */
#include <math.h>
#include <string.h>

#include "reader.h"

#define BUTTON_PITCH 73
#define GROUP_GAP 10
#define MENU_PITCH 48
#define MENU_WIDTH 380
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const struct {
	const char *name;
	enum icon icon;
} buttons[BUTTONS] = {
	[SCROLL] = { "Scroll", ICON_STACK },
	[PAN] = { "Pan", ICON_PAN },
	[WINDOW] = { "Window", ICON_WINDOW },
	[PRESETS] = { "Presets", ICON_LIST },
	[RULER] = { "Ruler", ICON_RULER },
	[ANGLE] = { "Angle", ICON_ANGLE },
	[REGION] = { "Region", ICON_REGION },
	[CLEAR] = { "Clear", ICON_CROSS },
	[FIT] = { "Fit", ICON_FIT },
	[ONE_TO_ONE] = { "Actual", ICON_PIXEL },
	[ROTATE] = { "Rotate", ICON_ROTATE },
	[FLIP] = { "Flip", ICON_FLIP },
	[INVERT] = { "Invert", ICON_INVERT },
	[RESET] = { "Reset", ICON_UNDO },
	[PLAY] = { "Cine", ICON_PLAY },
	[COMPARE] = { "Compare", ICON_SPLIT },
	[LINK] = { "Link", ICON_LINK },
};

static const struct rushmore_preset own_window = { .name = "The image's own" };
static const struct rushmore_preset hounsfield[] = {
	{ 40, 400, "Soft tissue" }, { -600, 1500, "Lung" },
	{ 400, 1800, "Bone" },	    { 40, 80, "Brain" },
	{ 60, 150, "Liver" },
};

struct box button_box(enum button button)
{
	const int groups =
		(button >= RULER) + (button >= FIT) + (button >= PLAY);

	return (struct box){ 6 + (int)button * BUTTON_PITCH +
				     groups * GROUP_GAP,
			     TOOLBAR.y + 4, BUTTON_PITCH - 3,
			     TOOLBAR.height - 8 };
}

static bool is_enabled(struct reader *reader, enum button button)
{
	const struct rushmore_series *series = active_pane(reader)->series;

	if (button == SCROLL || button == PLAY)
		return series->frame_count > 1;
	return button == REGION ? !series->is_colour :
				  button != LINK || reader->pane_count > 1;
}

static bool is_on(struct reader *reader, enum button button)
{
	const struct rushmore_look *look = &active_pane(reader)->look;
	const bool states[BUTTONS] = {
		[PRESETS] = reader->has_menu,
		[FLIP] = look->mirror,
		[INVERT] = look->invert,
		[PLAY] = reader->is_playing,
		[COMPARE] = reader->pane_count > 1,
		[LINK] = reader->is_linked,
	};

	return states[button] || button == reader->tool;
}

void draw_toolbar(struct reader *reader)
{
	struct canvas *canvas = &reader->window->draft;

	fill(canvas, TOOLBAR, CARD);
	for (enum button button = 0; button < BUTTONS; button++) {
		const struct box box = button_box(button);
		const bool is_lit =
			is_enabled(reader, button) && is_on(reader, button);
		const uint32_t ink = is_lit			? TEAL :
				     is_enabled(reader, button) ? INK :
								  FAINT_INK;

		if (is_lit)
			fill_rounded(canvas, box, 8, RAISED);
		draw_icon(canvas,
			  button == PLAY && is_lit ? ICON_PAUSE :
						     buttons[button].icon,
			  (struct point){ centre_of(box).x, (float)box.y + 19 },
			  19, ink);
		draw_text(canvas,
			  (struct box){ box.x, box.y + 33, box.width, 20 },
			  (struct type){ &font_small, ink, CENTRE }, "%s",
			  buttons[button].name);
	}
}

static void change_look(struct reader *reader, struct pane *pane,
			enum button button)
{
	struct rushmore_look *look = &pane->look;

	if (button == ROTATE) {
		look->rotation = (look->rotation + 90) % 360;
	} else if (button == FLIP) {
		/* Left to right on the panel, however it has been turned. */
		look->rotation = (360 - look->rotation) % 360;
		look->mirror = !look->mirror;
	} else if (button == INVERT) {
		look->invert = !look->invert;
	} else if (button == ONE_TO_ONE) {
		look->zoom = 1;
		pane->is_fitted = false;
	} else if (button == RESET) {
		*look = (struct rushmore_look){ look->series,
						.frame = look->frame };
	}
	if (button == FIT || button == RESET || pane->is_fitted)
		fit(reader, pane);
}

void press(struct reader *reader, enum button button)
{
	if (!is_enabled(reader, button))
		return;
	if (button == PRESETS) {
		reader->has_menu = true;
	} else if (button == CLEAR) {
		clear_marks(reader);
	} else if (button < FIT) {
		reader->tool = button;
	} else if (button < PLAY) {
		change_look(reader, active_pane(reader), button);
	} else if (button == PLAY) {
		reader->is_playing = !reader->is_playing;
		reader->due = seconds_now();
	} else if (button == COMPARE) {
		set_pane_count(reader, 3 - reader->pane_count);
	} else {
		reader->is_linked = !reader->is_linked;
		follow_link(reader, 0);
	}
	active_pane(reader)->is_stale = reader->is_toolbar_stale = true;
}

struct window_setting window_of(struct reader *reader,
				const struct rushmore_look *look)
{
	const bool is_own = !look->window_low && !look->window_high;
	struct rushmore_image image;
	double low, width;

	succeeds(reader, rushmore_study_get_image(reader->study, look, &image));
	low = is_own ? image.window_low : look->window_low;
	width = (is_own ? image.window_high : look->window_high) - low +
		image.window_step;
	return (struct window_setting){ low + width / 2, width };
}

void set_window(struct reader *reader, struct window_setting setting)
{
	struct pane *pane = active_pane(reader);
	struct rushmore_image image;
	double low, high;

	succeeds(reader,
		 rushmore_study_get_image(reader->study, &pane->look, &image));
	setting.width = fmax(setting.width, 2 * image.window_step);
	low = setting.level - setting.width / 2;
	high = low + setting.width - image.window_step;
	if (!(low < high && isfinite(high - low)))
		return;
	pane->look.window_low = low;
	pane->look.window_high = high;
	pane->is_stale = true;
}

/* NULL past the last. */
static const struct rushmore_preset *
menu_entry(const struct rushmore_series *series, size_t row)
{
	if (!row--)
		return &own_window;
	if (row < series->preset_count)
		return &series->presets[row];
	row -= series->preset_count;
	return !strcmp(series->units, "HU") && row < COUNT(hounsfield) ?
		       &hounsfield[row] :
		       NULL;
}

/* From the toolbar upwards. */
static struct box menu_box(size_t row)
{
	return (struct box){ PANES.x + 16,
			     TOOLBAR.y - 8 - ((int)row + 1) * MENU_PITCH,
			     MENU_WIDTH, MENU_PITCH };
}

void draw_menu(struct reader *reader)
{
	const struct rushmore_series *series = active_pane(reader)->series;
	struct canvas *canvas = &reader->window->draft;
	const struct rushmore_preset *preset;

	for (size_t row = 0; (preset = menu_entry(series, row)); row++) {
		const struct box box = menu_box(row);

		fill(canvas, box, CARD);
		fill(canvas, inset(box, 1), RAISED);
		draw_text(canvas, inset(box, 12),
			  (struct type){ &font_strong, INK, LEFT }, "%s",
			  preset->name);
		if (preset->width)
			draw_text(canvas, inset(box, 12),
				  (struct type){ &font_body, DIM_INK, RIGHT },
				  "W %g  L %g", preset->width, preset->level);
	}
}

void choose_from_menu(struct reader *reader, struct rushmore_point at)
{
	struct pane *pane = active_pane(reader);
	const struct rushmore_preset *preset;

	for (size_t row = 0; (preset = menu_entry(pane->series, row)); row++) {
		if (!contains(menu_box(row), at.x, at.y))
			continue;
		pane->look.window_low = pane->look.window_high = 0;
		if (preset->width)
			set_window(reader,
				   (struct window_setting){ preset->level,
							    preset->width });
	}
	reader->has_menu = false;
	reader->panes[0].is_stale = reader->panes[1].is_stale =
		reader->is_toolbar_stale = true;
}
