// SPDX-License-Identifier: BSD-2-Clause
/* What fingers do. One works the chosen tool, and two always zoom and pan. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "reader.h"

#define TAP_PIXELS 8
#define BOTH_FINGERS 3
/* Dragging this far changes the window's width by a factor of e, or its level by its width. */
#define WINDOW_PIXELS 300.0
#define MOST_ZOOM 32
#define LONGEST_STEP 24
#define SHORTEST_STEP 2
#define STACK_PIXELS 600

static bool is_in(struct box box, struct rushmore_point point)
{
	return contains(box, point.x, point.y);
}

static void activate(struct reader *reader, int pane)
{
	if (reader->active == pane)
		return;
	reader->active = pane;
	reader->is_playing = false;
	reader->panes[0].is_stale = reader->panes[1].is_stale = true;
	reader->is_strip_stale = reader->is_toolbar_stale = true;
}

static enum grip grip_at(struct reader *reader, struct rushmore_point at)
{
	if (reader->has_menu)
		return ON_MENU;
	if (!is_in(PANES, at))
		return is_in(STRIP, at) ? ON_STRIP : ON_BUTTON;
	activate(reader,
		 reader->pane_count > 1 && at.x >= reader->panes[1].box.x);
	if (is_in(scrollbar_box(active_pane(reader)), at))
		return ON_SCROLLBAR;
	return reader->tool >= RULER ? ON_MARK : ON_PICTURE;
}

/* Whatever was under `from` in the gesture's first look goes under `to`. */
static void carry(struct reader *reader, struct rushmore_place from,
		  struct rushmore_place to, double zoom)
{
	struct pane *pane = active_pane(reader);
	struct rushmore_look *look = &pane->look;
	const struct rushmore_place held = place_under(
		reader, pane, &reader->gesture.look, from.x, from.y);
	struct rushmore_place under;

	look->zoom = zoom;
	under = place_under(reader, pane, look, to.x, to.y);
	look->centre.x = fmin(fmax(look->centre.x + held.x - under.x, 0),
			      pane->series->width);
	look->centre.y = fmin(fmax(look->centre.y + held.y - under.y, 0),
			      pane->series->height);
	pane->is_fitted = false;
	pane->is_stale = true;
}

static struct rushmore_place between(struct rushmore_point one,
				     struct rushmore_point other)
{
	return (struct rushmore_place){ (one.x + other.x) / 2.0,
					(one.y + other.y) / 2.0 };
}

static double spread_of(const struct rushmore_point fingers[2])
{
	return fmax(
		hypot(fingers[0].x - fingers[1].x, fingers[0].y - fingers[1].y),
		TAP_PIXELS);
}

static void pinch(struct reader *reader)
{
	const struct gesture *gesture = &reader->gesture;
	const double zoom = gesture->look.zoom * spread_of(gesture->at) /
			    spread_of(gesture->landed);
	const double most = fmax(MOST_ZOOM, gesture->look.zoom);

	carry(reader, between(gesture->landed[0], gesture->landed[1]),
	      between(gesture->at[0], gesture->at[1]),
	      fmin(fmax(zoom, active_pane(reader)->series->least_zoom), most));
}

static int stepped(unsigned int from, int pixels, unsigned int count)
{
	const int step =
		clamp(STACK_PIXELS / (int)count, SHORTEST_STEP, LONGEST_STEP);

	return clamp((int)from + pixels / step, 0, (int)count - 1);
}

/* Down through the slices, and across through time. */
static void scroll(struct reader *reader, int across, int down)
{
	const struct rushmore_series *series = active_pane(reader)->series;
	const unsigned int depth = stack_depth(series),
			   frame = reader->gesture.look.frame;

	if (abs(across) > abs(down) && depth < series->frame_count)
		down = 0;
	else
		across = 0;
	show_frame(reader,
		   stepped(frame / depth, across, series->frame_count / depth) *
				   depth +
			   stepped(frame % depth, down, depth));
}

static void drag_window(struct reader *reader, int across, int down)
{
	struct window_setting setting =
		window_of(reader, &reader->gesture.look);
	const double width = setting.width * exp(across / WINDOW_PIXELS);
	const double grain = pow(10, -decimals_for(width));

	setting.level =
		grain *
		round((setting.level + setting.width * down / WINDOW_PIXELS) /
		      grain);
	setting.width = grain * round(width / grain);
	set_window(reader, setting);
}

static void drag_picture(struct reader *reader, struct rushmore_point from,
			 struct rushmore_point to)
{
	if (reader->tool == SCROLL)
		scroll(reader, to.x - from.x, to.y - from.y);
	else if (reader->tool == WINDOW)
		drag_window(reader, to.x - from.x, to.y - from.y);
	else
		carry(reader, between(from, from), between(to, to),
		      reader->gesture.look.zoom);
}

static void drag_scrollbar(struct reader *reader, int y)
{
	const struct pane *pane = active_pane(reader);
	const struct box bar = scrollbar_box(pane);
	const unsigned int depth = stack_depth(pane->series);

	show_frame(reader,
		   pane->look.frame - pane->look.frame % depth +
			   (uint64_t)clamp(y - bar.y, 0, bar.height - 1) *
				   depth / bar.height);
}

static void drag_strip(struct reader *reader, int down)
{
	const int length =
		(int)rushmore_study_get_info(reader->study)->series_count *
		STRIP_PITCH;

	reader->strip_scroll = clamp(reader->gesture.strip_scroll - down, 0,
				     MAX(length - STRIP.height, 0));
	reader->is_strip_stale = true;
}

static void move(struct reader *reader, int finger)
{
	struct gesture *gesture = &reader->gesture;
	const struct rushmore_point from = gesture->landed[finger],
				    to = gesture->at[finger];

	gesture->has_moved |=
		abs(to.x - from.x) + abs(to.y - from.y) > TAP_PIXELS;
	if (gesture->grip == PINCHING)
		pinch(reader);
	else if (gesture->grip == ON_SCROLLBAR)
		drag_scrollbar(reader, to.y);
	else if (gesture->grip == ON_MARK)
		move_mark(reader, to);
	else if (gesture->grip == ON_PICTURE && gesture->has_moved)
		drag_picture(reader, from, to);
	else if (gesture->grip == ON_STRIP && gesture->has_moved)
		drag_strip(reader, to.y - from.y);
}

/* What the first finger did on its way to a pinch was not meant. */
static void begin_pinch(struct reader *reader)
{
	struct gesture *gesture = &reader->gesture;
	struct pane *pane = active_pane(reader);

	if (gesture->grip == ON_MARK)
		end_mark(reader, false);
	pane->look.window_low = gesture->look.window_low;
	pane->look.window_high = gesture->look.window_high;
	gesture->look = pane->look;
	gesture->landed[0] = gesture->at[0];
	gesture->landed[1] = gesture->at[1];
	gesture->grip = gesture->grip >= ON_PICTURE ? PINCHING : NO_GRIP;
}

static void land(struct reader *reader, int finger)
{
	struct gesture *gesture = &reader->gesture;
	const struct rushmore_point at = gesture->at[finger];

	gesture->fingers |= 1U << finger;
	gesture->landed[finger] = at;
	if (gesture->fingers == BOTH_FINGERS) {
		begin_pinch(reader);
		return;
	}
	gesture->grip = grip_at(reader, at);
	gesture->has_moved = false;
	gesture->look = active_pane(reader)->look;
	gesture->strip_scroll = reader->strip_scroll;
	if (gesture->grip == ON_MARK)
		begin_mark(reader, at);
	if (gesture->grip == ON_MARK || gesture->grip == ON_SCROLLBAR) {
		reader->is_toolbar_stale |= reader->is_playing;
		reader->is_playing = false;
		move(reader, finger);
	}
}

static void tap_strip(struct reader *reader, int y)
{
	const unsigned int series =
		(y - STRIP.y + reader->strip_scroll) / STRIP_PITCH;

	if (series < rushmore_study_get_info(reader->study)->series_count)
		show_series(reader, active_pane(reader), series);
}

static void lift(struct reader *reader, int finger)
{
	struct gesture *gesture = &reader->gesture;
	const struct rushmore_point from = gesture->landed[finger],
				    to = gesture->at[finger];

	if (gesture->grip == ON_MARK)
		end_mark(reader, true);
	else if (gesture->grip == ON_MENU)
		choose_from_menu(reader, to);
	else if (gesture->grip == ON_STRIP && !gesture->has_moved)
		tap_strip(reader, from.y);
	for (enum button button = 0;
	     gesture->grip == ON_BUTTON && button < BUTTONS; button++)
		if (is_in(button_box(button), from) &&
		    is_in(button_box(button), to))
			press(reader, button);
	reader->wants_worklist |=
		gesture->grip == ON_BUTTON && reader->has_worklist &&
		is_in(BACK_BUTTON, from) && is_in(BACK_BUTTON, to);
	gesture->fingers &= ~(1U << finger);
	/* After a pinch, the finger that is left does nothing, but the other may come back. */
	gesture->grip = gesture->fingers && gesture->grip == PINCHING ?
				AFTER_PINCH :
				NO_GRIP;
	gesture->look = active_pane(reader)->look;
}

void reader_touch(struct reader *reader, const struct rushmore_touch *touch)
{
	struct gesture *gesture = &reader->gesture;
	const int finger = touch->finger;

	if (reader->status)
		return;
	if (touch->phase == RUSHMORE_TOUCH_CANCEL) {
		if (gesture->grip == ON_MARK)
			end_mark(reader, false);
		*gesture = (struct gesture){ 0 };
		return;
	}
	gesture->at[finger] = touch->at;
	if (touch->phase == RUSHMORE_TOUCH_DOWN && touch->is_private)
		land(reader, finger);
	else if (touch->phase == RUSHMORE_TOUCH_MOVE &&
		 gesture->fingers >> finger & 1)
		move(reader, finger);
	else if (touch->phase == RUSHMORE_TOUCH_UP &&
		 gesture->fingers >> finger & 1)
		lift(reader, finger);
}
