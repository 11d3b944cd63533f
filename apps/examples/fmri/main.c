// SPDX-License-Identifier: BSD-2-Clause
/*
 * Plays one slice of a 4-D scan through time. The secure world applies the
 * window, so the app never has a voxel.
 */
#include <err.h>
#include <getopt.h>
#include <math.h>
#include <rushmore/service.h>
#include <stdio.h>

#include "../../ui/usage.h"
#include "viewer.h"

static const char usage[] =
	"usage: fmri --from URL [--fps N] ITEM...\n"
	"\n"
	"Plays up to four scans from the service, at N volumes a second (default: 4).\n";

static double period = 0.25;

static void parse_options(struct viewer *viewer, int argc, char **argv)
{
	static const struct option known[] = {
		{ "from", required_argument, NULL, 'f' },
		{ "fps", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int letter;

	while ((letter = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		if (letter == 'f')
			viewer->url = optarg;
		else if (letter == 'r')
			period = 1 / parse_fps(optarg);
		else
			exit_with_usage(usage, letter == 'h');
	}
	viewer->items = argv + optind;
	viewer->item_count = argc - optind;
	if (!viewer->url || !viewer->item_count ||
	    viewer->item_count > MAX_ITEMS)
		exit_with_usage(usage, false);
}

static void draw_all(struct viewer *viewer)
{
	draw_viewport(viewer);
	draw_timeline(viewer);
	draw_sidebar(viewer);
}

static void give_up(struct viewer *viewer, enum rushmore_status status)
{
	const char *detail = explain(status);

	viewer->headline = "Cannot show this scan";
	if (status == RUSHMORE_E_EXPIRED) {
		viewer->headline = "Access has ended";
		detail = "The service grants a scan for a set time.";
	}
	if (status == RUSHMORE_E_OUTSIDE_AREA)
		detail =
			"It is larger than the view. Publish it with --fit 912x600.";
	snprintf(viewer->detail, sizeof(viewer->detail), "%s", detail);
	scan_close(&viewer->scan);
	viewer->playing = false;
	draw_all(viewer);
	warnx("%s: %s: %s", viewer->items[viewer->item],
	      rushmore_status_name(status), viewer->detail);
}

static void open_item(struct viewer *viewer, int item)
{
	enum rushmore_status status;

	scan_close(&viewer->scan);
	viewer->item = item;
	viewer->headline = NULL;
	viewer->playing = false;
	draw_all(viewer);
	status = scan_open(&viewer->scan, viewer->window.rm, viewer->url,
			   viewer->items[item]);
	if (status) {
		give_up(viewer, status);
		return;
	}
	viewer->playing = viewer->scan.volumes > 1;
	draw_all(viewer);
	printf("shown %s\n", viewer->items[item]);
}

static void report(const struct viewer *viewer)
{
	struct setting shown = viewer->scan.shown;

	check(rushmore_sync(viewer->window.rm), "no flip");
	printf("%s: slice %d, time %d, window %d, level %d%s\n",
	       viewer->playing ? "playing" : "paused", shown.slice + 1,
	       shown.volume + 1, shown.width, shown.level,
	       shown.invert ? ", inverted" : "");
}

/* `beats` is how many volumes' turns have come. */
static void update(struct viewer *viewer, bool touched, int beats)
{
	struct scan *scan = &viewer->scan;
	struct setting setting =
		touched ? touched_setting(viewer) : scan->shown;
	enum rushmore_status status = RUSHMORE_E_EXPIRED;

	if (viewer->playing)
		setting.volume = (setting.volume + beats) % scan->volumes;
	if (rushmore_seconds_left(scan->content) != 0)
		status = scan_show(scan, setting);
	if (status) {
		give_up(viewer, status);
		return;
	}
	draw_timeline(viewer);
	draw_sidebar(viewer);
	if (touched && !viewer->window.held)
		report(viewer);
}

int main(int argc, char **argv)
{
	struct viewer viewer = { 0 };
	double beat;

	parse_options(&viewer, argc, argv);
	window_open(&viewer.window, ICON_SCAN, "fMRI viewer",
		    "Drag over the scan to set its window and level");
	open_item(&viewer, 0);
	for (beat = seconds_now();;) {
		double wait =
			viewer.playing ? beat + period - seconds_now() : 1;
		bool touched = window_wait(&viewer.window, -1, fmin(wait, 1));
		int beats = (int)((seconds_now() - beat) / period);
		int item = touched_item(&viewer);

		beat += beats * period;
		if (item >= 0)
			open_item(&viewer, item);
		else if (viewer.scan.content)
			update(&viewer, touched, beats);
		else if (touched)
			draw_all(&viewer);
	}
}
