// SPDX-License-Identifier: BSD-2-Clause
/* What the service has granted to this device, a page at a time. */
#include <math.h>
#include <string.h>

#include "viewer.h"

#define ROW_PITCH 82
#define SHOWN_OF_ID 28
#define PREVIOUS_BUTTON ((struct box){ 956, 744, 144, 48 })
#define NEXT_BUTTON ((struct box){ 1112, 744, 144, 48 })
#define REFRESH_BUTTON ((struct box){ 24, 744, 144, 48 })
/* It starts again this long before its first page's grant ends. */
#define SPARE_SECONDS 10

static struct box row_box(unsigned int row)
{
	return (struct box){ 24, 78 + (int)row * ROW_PITCH, WIDTH - 48,
			     ROW_PITCH - 8 };
}

static bool has_next(const struct rushmore_worklist *list, unsigned int page)
{
	return (page + 1) * RUSHMORE_WORKLIST_ROWS < list->total;
}

static void draw_rows(struct window *window,
		      const struct rushmore_worklist *list)
{
	struct canvas *canvas = &window->draft;

	for (unsigned int i = 0; i < list->count; i++) {
		const struct box box = row_box(i),
				 words = { box.x + 20, box.y + 5,
					   box.width - 40, 64 };

		fill_rounded(canvas, box, 10, CARD);
		if (!list->rows[i].series_count) {
			draw_text(canvas, words,
				  (struct type){ &font_heading, INK, LEFT },
				  "%s", list->rows[i].item);
			continue;
		}
		draw_subject(canvas, words, &list->rows[i].subject);
		draw_text(canvas, (struct box){ 620, words.y + 33, 380, 26 },
			  (struct type){ &font_small, DIM_INK, RIGHT },
			  "%u series \u00b7 %.*s%s", list->rows[i].series_count,
			  SHOWN_OF_ID, list->rows[i].item,
			  strlen(list->rows[i].item) > SHOWN_OF_ID ? "..." :
								     "");
	}
}

static void draw_page(struct window *window,
		      const struct rushmore_worklist *list, unsigned int page)
{
	const struct box title = { 44, 0, WIDTH - 88, BANNER.height };
	const unsigned int first = page * RUSHMORE_WORKLIST_ROWS;
	struct canvas *canvas = &window->draft;

	fill(canvas, WHOLE_PANEL, NIGHT);
	fill(canvas, BANNER, CARD);
	draw_text(canvas, title, (struct type){ &font_heading, INK, LEFT },
		  "Worklist");
	if (list->count)
		draw_text(canvas, title,
			  (struct type){ &font_body, DIM_INK, RIGHT },
			  "%u to %u of %u", first + 1, first + list->count,
			  list->total);
	else
		draw_notice(
			canvas, inset(WHOLE_PANEL, 200), ICON_LIST, DIM_INK,
			"Nothing to read",
			"Studies appear here once they are granted to this device.");
	draw_rows(window, list);
	draw_button(window, REFRESH_BUTTON, PLAIN, "Refresh");
	draw_button(window, PREVIOUS_BUTTON, page ? PLAIN : DISABLED, "Newer");
	draw_button(window, NEXT_BUTTON,
		    has_next(list, page) ? PLAIN : DISABLED, "Older");
	window_present(window, WHOLE_PANEL);
}

/* Returns the page to show next. */
static unsigned int await_choice(struct viewer *viewer,
				 const struct rushmore_worklist *list,
				 unsigned int page, double ends)
{
	struct window *window = &viewer->window;

	for (double touched = seconds_now();;) {
		if (window_wait(window, -1, 1))
			touched = seconds_now();
		else
			check(rushmore_sync(window->rm), "the panel");
		if (seconds_now() >= fmin(touched + viewer->idle_seconds, ends))
			go_to(viewer, NULL, IDLE);
		for (unsigned int i = 0; i < list->count; i++)
			if (is_clicked(window, row_box(i)))
				go_to(viewer, list->rows[i].item, NO_PAUSE);
		if (is_clicked(window, REFRESH_BUTTON))
			return 0;
		if (is_clicked(window, PREVIOUS_BUTTON) && page)
			return page - 1;
		if (is_clicked(window, NEXT_BUTTON) && has_next(list, page))
			return page + 1;
	}
}

void show_worklist(struct viewer *viewer)
{
	const double ends =
		seconds_now() + RUSHMORE_WORKLIST_SECONDS - SPARE_SECONDS;

	for (unsigned int page = 0;;) {
		struct rushmore_worklist *list;
		const enum rushmore_status status = rushmore_fetch_worklist(
			viewer->window.rm, viewer->url, page, &list);

		if (status)
			give_up(viewer, status);
		draw_page(&viewer->window, list, page);
		/* They were meant for the rows that were there before. */
		window_forget_touches(&viewer->window);
		announce(viewer);
		page = await_choice(viewer, list, page, ends);
		rushmore_worklist_free(list);
	}
}
