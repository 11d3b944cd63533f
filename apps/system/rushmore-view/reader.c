// SPDX-License-Identifier: BSD-2-Clause
/* Which images are in the panes. */
#include "reader.h"

#include <math.h>
#include <sys/param.h>

#define USUAL_SECONDS 0.1
#define GAP 4

bool succeeds(struct reader *reader, enum rushmore_status status)
{
	reader->status = reader->status ?: status;
	return !reader->status;
}

struct pane *active_pane(struct reader *reader)
{
	return &reader->panes[reader->active];
}

unsigned int stack_depth(const struct rushmore_series *series)
{
	return series->slice_count > 1 ? series->slice_count :
					 series->frame_count;
}

void fit(struct reader *reader, struct pane *pane)
{
	const struct rushmore_target target =
		target_in(&reader->window->draft, picture_box(reader, pane));

	succeeds(reader,
		 rushmore_study_fit(reader->study, &pane->look, &target));
	pane->is_fitted = pane->is_stale = true;
	pane->painted_frame = UINT32_MAX;
}

/* A volume opens at its middle, as its thumbnail shows it, since its ends are often empty. */
void show_series(struct reader *reader, struct pane *pane, unsigned int number)
{
	const struct rushmore_series *series;

	if (!succeeds(reader, rushmore_study_get_series(reader->study, number,
							&series)))
		return;
	pane->series = series;
	pane->look = (struct rushmore_look){ number,
					     .frame = series->slice_count / 2 };
	fit(reader, pane);
	if (reader->tool == SCROLL || reader->tool == PAN)
		reader->tool = active_pane(reader)->series->frame_count > 1 ?
				       SCROLL :
				       PAN;
	reader->is_playing = false;
	reader->is_strip_stale = reader->is_toolbar_stale = true;
}

/* To the same place in the patient, or where that cannot be known, by as many images. */
void follow_link(struct reader *reader, int step)
{
	struct pane *other = &reader->panes[!reader->active];
	enum rushmore_status status;

	if (reader->pane_count < 2 || !reader->is_linked)
		return;
	status = rushmore_study_match(reader->study, &active_pane(reader)->look,
				      &other->look);
	if (status == RUSHMORE_E_WRONG_KIND) {
		const int depth = (int)stack_depth(other->series),
			  slice = (int)other->look.frame % depth;

		other->look.frame += clamp(slice + step, 0, depth - 1) - slice;
	} else {
		succeeds(reader, status);
	}
	other->is_stale |= other->look.frame != other->painted_frame;
}

void show_frame(struct reader *reader, unsigned int frame)
{
	struct pane *pane = active_pane(reader);
	const unsigned int depth = stack_depth(pane->series);
	const int step = (int)(frame % depth) - (int)(pane->look.frame % depth);

	pane->is_stale |= frame != pane->look.frame;
	pane->look.frame = frame;
	if (step)
		follow_link(reader, step);
}

void set_pane_count(struct reader *reader, int count)
{
	const unsigned int series_count =
		rushmore_study_get_info(reader->study)->series_count;
	const int width = (PANES.width - GAP * (count - 1)) / count;

	reader->panes[0] = *active_pane(reader);
	reader->active = 0;
	reader->pane_count = count;
	fill(&reader->window->draft, PANES, RAISED);
	for (int i = 0; i < count; i++)
		reader->panes[i].box =
			(struct box){ PANES.x + i * (width + GAP), PANES.y,
				      width, PANES.height };
	if (reader->panes[0].is_fitted)
		fit(reader, &reader->panes[0]);
	if (count > 1)
		show_series(reader, &reader->panes[1],
			    (reader->panes[0].look.series + 1) % series_count);
	if (!reader->status)
		follow_link(reader, 0);
	reader->panes[0].is_stale = reader->is_strip_stale = true;
}

void reader_open(struct reader *reader, struct window *window,
		 struct rushmore_study *study, bool has_worklist)
{
	*reader = (struct reader){ window, study, has_worklist,
				   .is_linked = true };
	set_pane_count(reader, 1);
	show_series(reader, &reader->panes[0], 0);
	draw_banner(reader);
}

/* A series of volumes plays one slice through time. Frames whose turn has passed are dropped. */
void reader_play(struct reader *reader, double now)
{
	const struct pane *pane = active_pane(reader);
	const struct rushmore_series *series = pane->series;
	const unsigned int step = series->slice_count < series->frame_count ?
					  series->slice_count :
					  1;
	struct rushmore_look look = pane->look;
	struct rushmore_image image;

	if (!reader->is_playing)
		return;
	for (reader->due = fmax(reader->due, now - 1); reader->due <= now;) {
		look.frame = (look.frame + step) % series->frame_count;
		if (!succeeds(reader, rushmore_study_get_image(reader->study,
							       &look, &image)))
			return;
		reader->due += image.duration_us ?
				       MAX(image.duration_us, 1000) / 1e6 :
				       USUAL_SECONDS;
	}
	show_frame(reader, look.frame);
}

bool reader_is_sharp(const struct reader *reader)
{
	return reader->panes[0].is_sharp &&
	       reader->panes[reader->pane_count - 1].is_sharp;
}

void reader_present(struct reader *reader, bool is_resting)
{
	bool has_changed = reader->is_strip_stale || reader->is_toolbar_stale;

	for (int i = 0; i < reader->pane_count && !reader->status; i++) {
		struct pane *pane = &reader->panes[i];
		const bool is_quick = !is_resting && reader->gesture.fingers &&
				      pane->look.frame == pane->painted_frame;

		if (pane->is_stale || (!pane->is_sharp && !is_quick)) {
			draw_pane(reader, pane, is_quick);
			has_changed = true;
		}
	}
	if (reader->is_strip_stale && !reader->status)
		draw_strip(reader);
	if (reader->is_toolbar_stale && !reader->status)
		draw_toolbar(reader);
	if (has_changed && reader->has_menu && !reader->status)
		draw_menu(reader);
	reader->is_strip_stale = reader->is_toolbar_stale = false;
	if (has_changed && !reader->status)
		window_present(reader->window, WHOLE_PANEL);
}
