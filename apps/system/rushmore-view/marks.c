// SPDX-License-Identifier: BSD-2-Clause
/* Rulers, angles and regions. Each is held in the picture's own pixels, so it follows any view. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "reader.h"

#define GRAB_PIXELS 20
#define ELLIPSE_SIDES 48
#define MARK_INK 0xffffe14d

static bool is_on(const struct mark *mark, const struct pane *pane)
{
	return mark->series == pane->look.series &&
	       mark->frame == pane->look.frame;
}

static struct point point_of(const struct reader *reader,
			     const struct pane *pane,
			     struct rushmore_place place)
{
	const struct box box = picture_box(reader, pane);
	const struct rushmore_target target =
		target_in(&reader->window->draft, box);

	place = rushmore_to_target(pane->series, &pane->look, &target, place);
	return (struct point){ (float)(box.x + place.x),
			       (float)(box.y + place.y) };
}

static void remove_mark(struct reader *reader, struct mark *mark)
{
	const struct mark *end = &reader->marks[--reader->mark_count];

	memmove(mark, mark + 1, (end - mark) * sizeof(*mark));
	reader->panes[0].is_stale = reader->panes[1].is_stale = true;
}

/* The end of an angle's second arm, if that is yet to be drawn, or else a handle that is near. */
static bool grab(struct reader *reader, struct mark *mark,
		 struct rushmore_point at)
{
	const bool is_unfinished = mark->kind == ANGLE && mark->count == 2 &&
				   reader->tool == ANGLE;

	mark->count += is_unfinished;
	for (int i = mark->count; i--;) {
		const struct point handle =
			point_of(reader, active_pane(reader), mark->places[i]);

		if (is_unfinished ||
		    hypotf(handle.x - (float)at.x, handle.y - (float)at.y) <
			    GRAB_PIXELS) {
			reader->gesture.mark = mark;
			reader->gesture.place = i;
			return true;
		}
	}
	return false;
}

void begin_mark(struct reader *reader, struct rushmore_point at)
{
	const struct pane *pane = active_pane(reader);
	const struct rushmore_place place =
		place_under(reader, pane, &pane->look, at.x, at.y);

	for (int i = reader->mark_count; i--;) {
		reader->gesture.before = reader->marks[i];
		if (is_on(&reader->marks[i], pane) &&
		    grab(reader, &reader->marks[i], at))
			return;
	}
	if (reader->mark_count == MAX_MARKS)
		remove_mark(reader, reader->marks);
	reader->gesture.before.count = 0;
	reader->gesture.mark = &reader->marks[reader->mark_count++];
	reader->gesture.place = 1;
	*reader->gesture.mark = (struct mark){ reader->tool,
					       pane->look.series,
					       pane->look.frame,
					       { place, place },
					       .count = 2 };
}

static void measure_length(struct reader *reader, struct mark *mark)
{
	static const char *const units[] = { "pixels", "mm",
					     "mm at the detector" };
	enum rushmore_unit unit;
	double length;

	succeeds(reader, rushmore_study_length(reader->study,
					       &active_pane(reader)->look,
					       mark->places, &length, &unit));
	snprintf(mark->result, sizeof(mark->result), "%.*f %s",
		 length < 1 && length > 0 ? decimals_for(length) : 1, length,
		 units[unit]);
}

static void measure_region(struct reader *reader, struct mark *mark)
{
	const struct pane *pane = active_pane(reader);
	const char *units = pane->series->units;
	struct rushmore_region region = { 0 };
	int decimals;

	if (!pane->series->is_colour)
		succeeds(reader,
			 rushmore_study_region(reader->study, &pane->look,
					       mark->places, &region));
	decimals = 1 + decimals_for(fmax(fabs(region.mean), region.deviation) ?:
					    10);
	if (region.count)
		snprintf(mark->result, sizeof(mark->result),
			 "Mean %.*f  SD %.*f%s%s  (%u px%s)", decimals,
			 region.mean, decimals, region.deviation,
			 *units ? " " : "", units, region.count,
			 region.left_out ? ", some masked" : "");
	else
		snprintf(mark->result, sizeof(mark->result), "No values here");
}

/* A region is measured only once it is let go, since that may decrypt much. */
void move_mark(struct reader *reader, struct rushmore_point at)
{
	const struct pane *pane = active_pane(reader);
	struct mark *mark = reader->gesture.mark;

	mark->places[reader->gesture.place] =
		place_under(reader, pane, &pane->look, at.x, at.y);
	mark->result[0] = '\0';
	if (mark->kind == RULER)
		measure_length(reader, mark);
	else if (mark->kind == ANGLE && mark->count == 3)
		snprintf(mark->result, sizeof(mark->result), "%.1f\u00b0",
			 rushmore_angle(pane->series, mark->places));
	else if (mark->kind == ANGLE)
		snprintf(mark->result, sizeof(mark->result),
			 "Now touch the other arm");
	for (int i = 0; i < reader->pane_count; i++)
		reader->panes[i].is_stale |= is_on(mark, &reader->panes[i]);
}

void end_mark(struct reader *reader, bool is_kept)
{
	const struct gesture *gesture = &reader->gesture;
	const bool is_new = !gesture->before.count;

	if (is_new && !(is_kept && gesture->has_moved))
		remove_mark(reader, gesture->mark);
	else if (!is_kept)
		*gesture->mark = gesture->before;
	else if (gesture->mark->kind == REGION)
		measure_region(reader, gesture->mark);
	reader->panes[0].is_stale = reader->panes[1].is_stale = true;
}

void clear_marks(struct reader *reader)
{
	for (int i = reader->mark_count; i--;)
		if (is_on(&reader->marks[i], active_pane(reader)))
			remove_mark(reader, &reader->marks[i]);
}

static void draw_shape(struct canvas *canvas, const struct mark *mark,
		       const struct point *points, struct pen pen)
{
	const struct point centre = { (points[0].x + points[1].x) / 2,
				      (points[0].y + points[1].y) / 2 };
	const struct point radius = { points[1].x - centre.x,
				      points[1].y - centre.y };
	struct point from = { points[1].x, centre.y };

	for (int i = 1; mark->kind == REGION && i <= ELLIPSE_SIDES; i++) {
		const float turn = 2 * (float)M_PI * (float)i / ELLIPSE_SIDES;
		const struct point to = { centre.x + radius.x * cosf(turn),
					  centre.y + radius.y * sinf(turn) };

		draw_line(canvas, from, to, pen);
		from = to;
	}
	for (int i = 1; mark->kind != REGION && i < mark->count; i++)
		draw_line(canvas, points[i - 1], points[i], pen);
	for (int i = 0; i < mark->count; i++)
		draw_disc(canvas, points[i], pen.width + 4, pen.colour);
}

/* Beside its second handle, but whole and in the pane. */
static void draw_result(struct canvas *canvas, const struct mark *mark,
			struct point near)
{
	const struct box box = canvas->clip;
	const int width = text_width(&font_body, mark->result) + 8;

	if (contains(inset(box, -GRAB_PIXELS), (int)near.x, (int)near.y))
		draw_note(
			canvas,
			clamp((int)near.x + 10, box.x,
			      box.x + box.width - width),
			clamp((int)near.y + 10, box.y, box.y + box.height - 20),
			(struct type){ &font_body, MARK_INK, LEFT }, "%s",
			mark->result);
}

void draw_marks(struct reader *reader, const struct pane *pane,
		struct canvas *canvas)
{
	for (const struct mark *mark = reader->marks;
	     mark < reader->marks + reader->mark_count; mark++) {
		struct point points[3] = { 0 };

		if (!is_on(mark, pane))
			continue;
		for (int i = 0; i < 3; i++)
			points[i] = point_of(reader, pane, mark->places[i]);
		draw_shape(canvas, mark, points, (struct pen){ BLACK, 3.5f });
		draw_shape(canvas, mark, points,
			   (struct pen){ MARK_INK, 1.6f });
		draw_result(canvas, mark, points[1]);
	}
}
