// SPDX-License-Identifier: BSD-2-Clause
/* A pane: its picture, and what is written around it. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "reader.h"

#define LINE 20
#define MARGIN 6
#define BAR_END 12
#define SHORTEST_THUMB 24
#define DOT " \u00b7 "

static const struct rushmore_label *caption_of(const struct reader *reader)
{
	return &rushmore_study_get_info(reader->study)->caption;
}

struct box scrollbar_box(const struct pane *pane)
{
	const struct box box = pane->box;
	const int width = pane->series->frame_count > 1 ? SCROLLBAR_WIDTH : 0;

	return (struct box){ box.x + box.width - width, box.y + BAR_END, width,
			     box.height - 2 * BAR_END };
}

struct box picture_box(const struct reader *reader, const struct pane *pane)
{
	struct box box = pane->box;

	box.width -= scrollbar_box(pane).width;
	box.height -= MIN(caption_of(reader)->height, HEIGHT / 2);
	return box;
}

struct rushmore_target target_in(const struct canvas *canvas, struct box box)
{
	return (struct rushmore_target){ &canvas->pixels[box.y][box.x],
					 box.width, box.height, WIDTH };
}

struct rushmore_place place_under(const struct reader *reader,
				  const struct pane *pane,
				  const struct rushmore_look *look, double x,
				  double y)
{
	const struct box box = picture_box(reader, pane);
	const struct rushmore_target target =
		target_in(&reader->window->draft, box);

	return rushmore_to_picture(
		pane->series, look, &target,
		(struct rushmore_place){ x + 0.5 - box.x, y + 0.5 - box.y });
}

int decimals_for(double value)
{
	return (int)fmin(fmax(1 - floor(log10(fabs(value))), 0), 12);
}

void draw_note(struct canvas *canvas, int x, int y, struct type type,
	       const char *format, ...)
{
	struct box box = { .y = y, .height = LINE };
	va_list arguments;
	char text[128];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (!*text)
		return;
	box.width = text_width(type.font, text) + 8;
	box.x = x - box.width * (int)type.alignment / 2;
	type.alignment = CENTRE;
	fill(canvas, box, BLACK);
	draw_text(canvas, box, type, "%s", text);
}

static void draw_series(struct canvas *canvas,
			const struct rushmore_series *series,
			const struct rushmore_image *image)
{
	const struct rushmore_label *label = &series->description;
	const struct rushmore_target target = target_in(canvas, canvas->clip);
	const struct type warning = { &font_small, AMBER, LEFT };
	const int x = canvas->clip.x + MARGIN;
	int y = canvas->clip.y + MARGIN;

	if (*series->modality || *series->date) {
		draw_note(canvas, x, y, (struct type){ &font_small, INK, LEFT },
			  "%s series %d%s%s", series->modality, series->number,
			  *series->date ? DOT : "", series->date);
		y += LINE;
	}
	if (label->width) {
		fill(canvas,
		     (struct box){ x, y, label->width + 6, label->height },
		     BLACK);
		rushmore_paint_label(label, INK, &target, MARGIN + 3,
				     y - canvas->clip.y);
		y += label->height;
	}
	if (image->is_lossy)
		draw_note(canvas, x, y, warning, "Lossy compression");
	if (series->is_shrunk)
		draw_note(canvas, x, y + LINE * image->is_lossy, warning,
			  "Reduced resolution");
}

static void draw_position(struct canvas *canvas, const struct pane *pane,
			  const struct rushmore_image *image)
{
	const struct rushmore_series *series = pane->series;
	const unsigned int depth = stack_depth(series),
			   frame = pane->look.frame;
	const struct type type = { &font_small, INK, RIGHT };
	const int x = canvas->clip.x + canvas->clip.width - MARGIN;
	int y = canvas->clip.y + MARGIN - LINE;

	if (*image->view)
		draw_note(canvas, x, y += LINE,
			  (struct type){ &font_strong, AMBER, RIGHT }, "%s",
			  image->view);
	if (depth > 1)
		draw_note(canvas, x, y += LINE, type, "%s %u of %u",
			  series->is_document ? "Page" : "Image",
			  frame % depth + 1, depth);
	if (depth && depth < series->frame_count)
		draw_note(canvas, x, y += LINE, type, "Time %u of %u",
			  frame / depth + 1, series->frame_count / depth);
	if (image->has_depth)
		draw_note(canvas, x, y + LINE, type, "At %.1f mm",
			  image->depth);
}

static void draw_settings(struct reader *reader, struct canvas *canvas,
			  const struct pane *pane,
			  const struct rushmore_image *image)
{
	const struct rushmore_look *look = &pane->look;
	const struct window_setting setting = window_of(reader, look);
	const bool is_own = !look->window_low && !look->window_high;
	const int decimals = decimals_for(setting.width);
	const struct box box = canvas->clip;
	const int y = box.y + box.height - MARGIN - LINE;
	const struct type left = { &font_small, INK, LEFT },
			  right = { &font_small, INK, RIGHT };

	if (is_own && image->has_curve)
		draw_note(canvas, box.x + MARGIN, y, left,
			  "The file's own curve");
	else if (!is_own || !pane->series->is_colour)
		draw_note(canvas, box.x + MARGIN, y, left, "W %.*f  L %.*f%s%s",
			  decimals, setting.width, decimals, setting.level,
			  *pane->series->units ? " " : "", pane->series->units);
	if (look->invert)
		draw_note(canvas, box.x + MARGIN, y - LINE,
			  (struct type){ &font_small, AMBER, LEFT },
			  "Inverted");
	draw_note(canvas, box.x + box.width - MARGIN, y, right, "Zoom %.0f%%",
		  100 * look->zoom);
	if (look->mirror)
		draw_note(canvas, box.x + box.width - MARGIN, y - LINE,
			  (struct type){ &font_small, AMBER, RIGHT },
			  "Flipped");
}

static void draw_sides(struct reader *reader, struct canvas *canvas,
		       const struct pane *pane)
{
	const struct box box = inset(canvas->clip, MARGIN);
	const int x = box.x + box.width / 2,
		  y = box.y + (box.height - LINE) / 2;
	const struct type centred = { &font_strong, AMBER, CENTRE };
	struct rushmore_sides sides;

	succeeds(reader,
		 rushmore_study_get_sides(reader->study, &pane->look, &sides));
	draw_note(canvas, box.x, y, (struct type){ &font_strong, AMBER, LEFT },
		  "%s", sides.left);
	draw_note(canvas, box.x + box.width, y,
		  (struct type){ &font_strong, AMBER, RIGHT }, "%s",
		  sides.right);
	draw_note(canvas, x, box.y, centred, "%s", sides.top);
	draw_note(canvas, x, box.y + box.height - LINE, centred, "%s",
		  sides.bottom);
}

static void draw_scrollbar(struct canvas *canvas, const struct pane *pane)
{
	const struct box bar = scrollbar_box(pane);
	const unsigned int depth = stack_depth(pane->series);
	struct box thumb = { bar.x + 11, bar.y, 10,
			     MAX(bar.height / (int)depth, SHORTEST_THUMB) };

	if (depth < 2)
		return;
	thumb.y += (int)((uint64_t)(pane->look.frame % depth) *
			 (bar.height - thumb.height) / (depth - 1));
	fill(canvas,
	     (struct box){ bar.x, pane->box.y, bar.width, pane->box.height },
	     NIGHT);
	fill_rounded(canvas, thumb, 5, DIM_INK);
}

static void draw_caption(const struct reader *reader, struct canvas *canvas,
			 const struct pane *pane)
{
	const struct rushmore_label *caption = caption_of(reader);
	struct box band = pane->box;
	struct rushmore_target target;

	band.y += picture_box(reader, pane).height;
	band.height -= picture_box(reader, pane).height;
	target = target_in(canvas, band);
	fill(canvas, band, BLACK);
	rushmore_paint_label(caption, 0xffffff, &target,
			     (band.width - caption->width) / 2, 0);
}

static void draw_outline(struct canvas *canvas, struct box box)
{
	fill(canvas, (struct box){ box.x, box.y, box.width, 2 }, TEAL);
	fill(canvas,
	     (struct box){ box.x, box.y + box.height - 2, box.width, 2 }, TEAL);
	fill(canvas, (struct box){ box.x, box.y, 2, box.height }, TEAL);
	fill(canvas,
	     (struct box){ box.x + box.width - 2, box.y, 2, box.height }, TEAL);
}

void draw_pane(struct reader *reader, struct pane *pane, bool is_quick)
{
	struct canvas *whole = &reader->window->draft;
	struct canvas canvas = { whole->pixels, picture_box(reader, pane) };
	const struct rushmore_target target = target_in(whole, canvas.clip);
	struct rushmore_image image;

	pane->is_sharp = true;
	pane->is_stale = false;
	pane->painted_frame = pane->look.frame;
	if (!succeeds(reader, rushmore_study_get_image(reader->study,
						       &pane->look, &image)) ||
	    !succeeds(reader,
		      rushmore_study_paint(reader->study, &pane->look, &target,
					   is_quick ? &pane->is_sharp : NULL)))
		return;
	draw_marks(reader, pane, &canvas);
	draw_series(&canvas, pane->series, &image);
	draw_position(&canvas, pane, &image);
	draw_settings(reader, &canvas, pane, &image);
	draw_sides(reader, &canvas, pane);
	if (!pane->is_sharp)
		draw_note(&canvas, canvas.clip.x + canvas.clip.width / 2,
			  canvas.clip.y + MARGIN + 2 * LINE,
			  (struct type){ &font_small, AMBER, CENTRE },
			  "Loading detail");
	draw_scrollbar(whole, pane);
	draw_caption(reader, whole, pane);
	if (reader->pane_count > 1 && pane == active_pane(reader))
		draw_outline(whole, pane->box);
}
