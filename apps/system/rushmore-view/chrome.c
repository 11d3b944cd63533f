// SPDX-License-Identifier: BSD-2-Clause
/* The patient's banner, and the strip of series. */
#include "reader.h"

/* The name over the id, and at the right the study's description over its date. */
void draw_subject(struct canvas *canvas, struct box box,
		  const struct rushmore_subject *subject)
{
	const struct rushmore_target target = target_in(canvas, box);
	const struct type dim = { &font_body, DIM_INK, LEFT };
	struct box line = { box.x + 1, box.y + 33, box.width - 1, 26 };

	rushmore_paint_label(&subject->name, 0xffffff, &target, 0, 2);
	if (!subject->name.width)
		draw_text(canvas, (struct box){ line.x, box.y + 4, 400, 32 },
			  (struct type){ &font_heading, DIM_INK, LEFT },
			  "No patient's name");
	rushmore_paint_label(&subject->description, INK, &target,
			     box.width - subject->description.width, 8);
	draw_text(canvas, line, (struct type){ &font_body, DIM_INK, RIGHT },
		  "%s  %s", subject->modality, subject->date);
	if (subject->id.width) {
		draw_text(canvas, line, dim, "ID");
		rushmore_paint_label(&subject->id, 0xffffff, &target, 24, 34);
		line.x += subject->id.width + 44;
	}
	if (*subject->born) {
		draw_text(canvas, line, dim, "Born %s", subject->born);
		line.x += 150;
	}
	if (*subject->sex)
		draw_text(canvas, line, dim, "Sex %s", subject->sex);
}

void draw_banner(struct reader *reader)
{
	const struct rushmore_study_info *info =
		rushmore_study_get_info(reader->study);
	struct canvas *canvas = &reader->window->draft;

	fill(canvas, BANNER, CARD);
	if (reader->has_worklist)
		draw_button(reader->window, BACK_BUTTON, PLAIN, "Worklist");
	else
		draw_icon(canvas, ICON_LOCK, centre_of(BACK_BUTTON), 22, TEAL);
	draw_subject(
		canvas,
		(struct box){ PANES.x + 8, 0, PANES.width - 24, BANNER.height },
		&info->subject);
	if (info->left_out)
		draw_text(canvas, (struct box){ 830, 33, 270, 26 },
			  (struct type){ &font_body, AMBER, LEFT },
			  "%u series could not be read", info->left_out);
}

static void draw_entry(struct reader *reader, struct canvas *canvas,
		       unsigned int number, int y)
{
	const struct rushmore_target strip = target_in(canvas, STRIP);
	const struct rushmore_target words = target_in(
		canvas, (struct box){ 12, STRIP.y, RUSHMORE_THUMBNAIL_WIDTH,
				      STRIP.height });
	const struct box line = { 13, STRIP.y + y + 110,
				  RUSHMORE_THUMBNAIL_WIDTH - 1, 18 };
	const struct box card = { 6, STRIP.y + y + 3, STRIP.width - 12,
				  STRIP_PITCH - 4 };
	const struct rushmore_series *series;

	if (!succeeds(reader, rushmore_study_get_series(reader->study, number,
							&series)))
		return;
	for (int i = 0; i < reader->pane_count; i++)
		if (reader->panes[i].look.series == number)
			fill_rounded(
				canvas, card, 6,
				number == active_pane(reader)->look.series ?
					TEAL :
					FAINT_INK);
	fill_rounded(canvas, inset(card, 2), 4, CARD);
	succeeds(reader, rushmore_study_paint_thumbnail(reader->study, number,
							&strip, 12, y + 8));
	rushmore_paint_label(&series->description, INK, &words, 0, y + 91);
	if (*series->modality)
		draw_text(canvas, line,
			  (struct type){ &font_small, DIM_INK, LEFT }, "%s %d",
			  series->modality, series->number);
	draw_text(canvas, line, (struct type){ &font_small, DIM_INK, RIGHT },
		  "%u %s", series->frame_count,
		  series->is_document ? "pp" : "im");
}

void draw_strip(struct reader *reader)
{
	const int count =
		(int)rushmore_study_get_info(reader->study)->series_count;
	const int length = count * STRIP_PITCH, scroll = reader->strip_scroll;
	struct canvas canvas = { reader->window->draft.pixels, STRIP };

	fill(&canvas, STRIP, NIGHT);
	for (int i = scroll / STRIP_PITCH;
	     i < count && i * STRIP_PITCH < scroll + STRIP.height; i++)
		draw_entry(reader, &canvas, i, i * STRIP_PITCH - scroll);
	/* So that nobody takes the series in sight for all that there are. */
	if (length > STRIP.height)
		fill(&canvas,
		     (struct box){ STRIP.width - 4,
				   STRIP.y + scroll * STRIP.height / length, 3,
				   STRIP.height * STRIP.height / length + 4 },
		     AMBER);
}
