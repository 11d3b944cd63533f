// SPDX-License-Identifier: BSD-2-Clause
/*
 * Follows a detector's boxes, and has the secure world put a name beside each.
 * The app never has a name: it knows ids, and where it asked for labels.
 */
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../ui/controls.h"
#include "feed.h"
#include "labels.h"
#include "options.h"
#include "viewfinder.h"

#define TOOLBAR ((struct box){ 0, 728, WIDTH, 72 })
#define PLAY_BUTTON ((struct box){ 24, 740, 64, 48 })
#define STATUS ((struct box){ 108, 740, 800, 48 })
#define NAMES_BUTTON ((struct box){ 1096, 740, 160, 48 })

/* How long a face that has a line to itself stays without another. */
#define LINGER_SECONDS 1.0
/* So that a detector that outruns us does not starve the panel. */
#define LONGEST_READ_SECONDS 0.1

static struct {
	struct options options;
	struct window window;
	struct viewfinder finder;
	struct labels labels;
	struct crowd crowd;
	struct feed feed;
	bool has_report; /* read, and not yet due */
	bool lingers; /* the last report was of one face */
	bool paused, names_hidden;
	double clock; /* seconds played */
	double last_step;
} app;

static int check_track(struct feed *feed)
{
	struct pollfd input = { feed->fd, POLLIN, 0 };

	while (!feed->ended && poll(&input, 1, -1) >= 0)
		while (feed_next(feed)) {
			for (size_t i = 0; i < feed->report.count; i++) {
				const struct detection *face =
					&feed->report.faces[i];

				printf("%.3f s: id '%s' at %g,%g size %gx%g\n",
				       feed->time, face->id, face->x, face->y,
				       face->width, face->height);
			}
			fflush(stdout);
		}
	return feed->skipped ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool is_playing(void)
{
	return !app.paused && !app.feed.ended;
}

static void restart(void)
{
	feed_rewind(&app.feed);
	app.clock = 0;
	app.crowd.count = 0;
	app.paused = false;
}

static double seconds_until_due(void)
{
	if (app.feed.ended || (app.paused && app.feed.recorded))
		return INFINITY;
	if (app.feed.recorded)
		return app.has_report ? app.feed.time - app.clock : 0;
	return app.has_report ? 0 : LINGER_SECONDS / 4;
}

/* Takes the reports that are due. Returns whether the view has changed. */
static bool catch_up(void)
{
	double deadline = seconds_now() + LONGEST_READ_SECONDS;
	bool changed = false;

	while (app.has_report || (app.has_report = feed_next(&app.feed))) {
		if (seconds_until_due() > 0 || seconds_now() > deadline)
			break;
		app.has_report = false;
		/* A paused detector is still read, or it would fall behind. */
		if (app.paused)
			continue;
		crowd_update(&app.crowd, &app.feed.report, app.clock);
		app.lingers = !app.feed.report.whole;
		changed = true;
	}
	if (app.lingers)
		changed |= crowd_forget(&app.crowd, app.clock - LINGER_SECONDS);
	return changed;
}

static void handle_touch(void)
{
	struct window *window = &app.window;

	if (is_clicked(window, PLAY_BUTTON) && !app.feed.ended)
		app.paused = !app.paused;
	else if (is_clicked(window, PLAY_BUTTON) && app.feed.recorded)
		restart();
	if (is_clicked(window, NAMES_BUTTON))
		app.names_hidden = !app.names_hidden;
	if (window->touch.phase != RUSHMORE_TOUCH_DOWN)
		return;
	for (size_t i = 0; i < app.crowd.count; i++) {
		struct face *face = &app.crowd.faces[i];

		face->muted ^= is_dragged(window, overlap(face->box, VIEW));
	}
}

static const char *state(void)
{
	if (app.feed.ended)
		return "Ended";
	return app.paused ? "Paused" : app.feed.recorded ? "Playing" : "Live";
}

static void draw_toolbar(void)
{
	struct window *window = &app.window;
	bool over = app.feed.ended && !app.feed.recorded;
	char skipped[48] = "";

	if (app.feed.skipped)
		snprintf(skipped, sizeof(skipped), "  ·  %lu bad lines skipped",
			 app.feed.skipped);
	fill(&window->draft, TOOLBAR, CARD);
	draw_icon_button(window, PLAY_BUTTON, over ? DISABLED : PRIMARY,
			 is_playing() ? ICON_PAUSE : ICON_PLAY);
	draw_text(&window->draft, STATUS,
		  (struct type){ &font_body, DIM_INK, LEFT },
		  "%s  ·  %zu in view  ·  %d labelled%s", state(),
		  app.crowd.count, __builtin_popcount(app.labels.shown),
		  skipped);
	draw_button(window, NAMES_BUTTON, PLAIN,
		    app.names_hidden ? "Show names" : "Hide names");
	window_present(window, TOOLBAR);
}

static void draw(void)
{
	labels_follow(&app.labels, &app.crowd, !app.names_hidden);
	viewfinder_draw(&app.finder, &app.window, &app.crowd);
	draw_toolbar();
	check(rushmore_sync(app.window.rm), "no flip");
}

static void report(void)
{
	printf("%s: %zu in view, %d labelled\n",
	       is_playing() ? "playing" : "paused", app.crowd.count,
	       __builtin_popcount(app.labels.shown));
}

static void step(void)
{
	bool live = !app.feed.recorded && !app.feed.ended;
	bool was_ended = app.feed.ended;
	bool touched = window_wait(&app.window, live ? app.feed.fd : -1,
				   seconds_until_due());
	double now = seconds_now();

	app.clock += is_playing() ? now - app.last_step : 0;
	app.last_step = now;
	if (touched)
		handle_touch();
	if (catch_up() || touched || app.feed.ended != was_ended)
		draw();
	if (touched && !app.window.held)
		report();
	if (!app.feed.ended || was_ended)
		return;
	if (app.options.loop && app.feed.recorded && app.feed.time > 0)
		restart();
	else
		puts("ended");
}

int main(int argc, char **argv)
{
	parse_options(&app.options, argc, argv);
	app.feed.corners = app.options.corners;
	app.feed.fps = app.options.fps;
	feed_open(&app.feed, app.options.track);
	if (app.options.check)
		return check_track(&app.feed);

	app.crowd.camera_width = app.options.camera_width;
	app.crowd.camera_height = app.options.camera_height;
	window_open(&app.window, ICON_FACE, "Faces",
		    "Touch a face to hide or show its name");
	labels_load(&app.labels, app.window.rm, app.options.table);
	viewfinder_open(&app.finder, &app.window);
	draw();
	puts("shown");
	app.last_step = seconds_now();
	for (;;)
		step();
}
