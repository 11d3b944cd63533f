// SPDX-License-Identifier: BSD-2-Clause
/* One item, from its opening until the user leaves it, stops touching it, or loses its grant. */
#include <err.h>
#include <math.h>
#include <rushmore/service.h>
#include <string.h>

#include "viewer.h"

#define CHECK_SECONDS 0.25
/* A finger that has stopped for this long gets the full detail. */
#define REST_SECONDS 0.08
#define RENEW_SECONDS 30.0
#define RETRY_SECONDS 5
/* It leaves this long before its grant ends, or it would be ended with no notice. */
#define LEAST_SPARE_SECONDS 0.5
#define MOST_SPARE_SECONDS 2.0

struct sitting {
	struct viewer *viewer;
	struct rushmore_content *content;
	double touched; /* when it last was */
	double check_at, renew_at, spare;
	bool is_playing;
};

static enum rushmore_status open_item(const struct viewer *viewer,
				      struct rushmore_content **content)
{
	return viewer->url ? rushmore_fetch_part(viewer->window.rm, viewer->url,
						 viewer->item, RUSHMORE_STUDY,
						 content) :
			     rushmore_open_part(viewer->window.rm, viewer->item,
						RUSHMORE_STUDY, content);
}

static void plan_renewal(struct sitting *sitting)
{
	const double left = rushmore_seconds_left(sitting->content);

	sitting->renew_at =
		left < 0 ? INFINITY :
			   seconds_now() + left - fmin(RENEW_SECONDS, left / 2);
	sitting->spare =
		fmin(fmax(left / 4, LEAST_SPARE_SECONDS), MOST_SPARE_SECONDS);
}

/* The service decides afresh each time, so withdrawing a grant ends the sitting. */
static void renew(struct sitting *sitting)
{
	struct rushmore_content *again;

	if (open_item(sitting->viewer, &again)) {
		sitting->renew_at = seconds_now() + RETRY_SECONDS;
		return;
	}
	if (memcmp(rushmore_get_info(again)->digest,
		   rushmore_get_info(sitting->content)->digest,
		   sizeof(rushmore_get_info(again)->digest)) != 0)
		go_to(sitting->viewer, NULL, ENDED);
	rushmore_close(again);
	plan_renewal(sitting);
}

static void keep_watch(struct sitting *sitting)
{
	const struct viewer *viewer = sitting->viewer;
	const double now = seconds_now();

	if (now < sitting->check_at)
		return;
	sitting->check_at = now + CHECK_SECONDS;
	if (now - sitting->touched >= viewer->idle_seconds)
		go_to(viewer, NULL, IDLE);
	/* Nothing else would tell a still screen that the overlay has been cleared. */
	if (now - sitting->touched >= CHECK_SECONDS && !sitting->is_playing)
		check(rushmore_sync(viewer->window.rm), "the panel");
	if (now >= sitting->renew_at)
		renew(sitting);
	if (viewer->url &&
	    rushmore_seconds_left(sitting->content) < sitting->spare)
		go_to(viewer, NULL, ENDED);
}

/* All that wait are taken before the next picture, so that it never lags the finger. */
static void take_touches(struct sitting *sitting, struct reader *reader,
			 double until)
{
	struct rushmore_pointer *pointer = sitting->viewer->window.pointer;
	struct rushmore_touch touch;

	for (int wait = (int)ceil(1000 * fmax(until - seconds_now(), 0));;
	     wait = 0) {
		check(rushmore_pointer_read(pointer, wait, &touch),
		      "the pointer");
		if (!touch.phase)
			return;
		sitting->touched = seconds_now();
		reader_touch(reader, &touch);
	}
}

static void report(struct sitting *sitting, bool is_study)
{
	uint8_t reply[RUSHMORE_MESSAGE_SIZE];
	enum rushmore_status status;

	check(rushmore_sync(sitting->viewer->window.rm), "no flip");
	if (sitting->viewer->url) {
		status = is_study ?
				 rushmore_tell(sitting->content, "", 0, reply) :
				 rushmore_send_receipt(sitting->content);
		if (status)
			warnx("no receipt was logged: %s", explain(status));
	}
	announce(sitting->viewer);
	sitting->touched = seconds_now();
}

static _Noreturn void read_study(struct sitting *sitting)
{
	struct viewer *viewer = sitting->viewer;
	static struct reader reader;
	struct rushmore_study *study;
	const enum rushmore_status status =
		rushmore_study_new(sitting->content, &study);

	if (status)
		give_up(viewer, status);
	rushmore_pointer_use_two_fingers(viewer->window.pointer);
	reader_open(&reader, &viewer->window, study, viewer->url);
	reader_present(&reader, true);
	if (!reader.status)
		report(sitting, true);
	while (!reader.status && !reader.wants_worklist) {
		double until = sitting->check_at;

		if (!reader_is_sharp(&reader))
			until = fmin(until, sitting->touched + REST_SECONDS);
		take_touches(sitting, &reader,
			     reader.is_playing ? fmin(until, reader.due) :
						 until);
		reader_play(&reader, seconds_now());
		reader_present(&reader, seconds_now() - sitting->touched >=
						REST_SECONDS);
		sitting->is_playing = reader.is_playing;
		keep_watch(sitting);
	}
	if (reader.status)
		give_up(viewer, reader.status);
	go_to(viewer, NULL, NO_PAUSE);
}

/* An item with no study cannot be read, so the secure world paints it as it was sealed. */
static _Noreturn void show_frames(struct sitting *sitting)
{
	const struct rushmore_info *info = rushmore_get_info(sitting->content);
	const struct rushmore_view view = { .x = (WIDTH - (int)info->width) / 2,
					    .y = (HEIGHT - (int)info->height) /
						 2,
					    .z = 1 };
	struct viewer *viewer = sitting->viewer;
	struct window *window = &viewer->window;
	struct rushmore_surface *surface;
	enum rushmore_status status =
		rushmore_show(sitting->content, &view, &surface);

	if (!status && info->frame_count > 1)
		status = rushmore_play(surface, 0, true);
	if (status)
		give_up(viewer, status);
	fill(&window->draft, WHOLE_PANEL, BLACK);
	draw_text(
		&window->draft, BANNER,
		(struct type){ &font_body, AMBER, CENTRE },
		"This has no study, so no patient's details or tools. Seal it again to have them.%s",
		viewer->url ? " Touch to see the worklist." : "");
	window_present(window, WHOLE_PANEL);
	report(sitting, false);
	for (;; keep_watch(sitting)) {
		if (window_wait(window, -1, CHECK_SECONDS))
			sitting->touched = seconds_now();
		if (viewer->url && is_clicked(window, WHOLE_PANEL))
			break;
	}
	go_to(viewer, NULL, NO_PAUSE);
}

void read_item(struct viewer *viewer)
{
	struct sitting sitting = { .viewer = viewer };
	const enum rushmore_status status = open_item(viewer, &sitting.content);

	if (status)
		give_up(viewer, status);
	plan_renewal(&sitting);
	if (rushmore_get_info(sitting.content)->is_study)
		read_study(&sitting);
	show_frames(&sitting);
}
