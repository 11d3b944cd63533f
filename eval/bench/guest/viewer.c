// SPDX-License-Identifier: BSD-2-Clause
/* What the viewer's own code costs, fed with touches, and the library's over the whole panel. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "../../../apps/system/rushmore-view/reader.h"
#include "measure.h"

#define STEPS 24
#define STEP_PIXELS 16
#define ZOOM_STEP 1.08

static struct window window;
static struct reader reader;
static struct rushmore_study *study;

static void open_study(const char *path)
{
	struct rushmore_content *content;

	window_open_bare(&window);
	check(rushmore_open_part(window.rm, path, RUSHMORE_STUDY, &content),
	      path);
	check(rushmore_study_new(content, &study), path);
	reader_open(&reader, &window, study, false);
	reader_present(&reader, true);
	check(reader.status, path);
}

/* Each starts once the last flip is done, as it would at a finger's pace. */
static int64_t begin(void)
{
	check(rushmore_sync(window.rm), "no flip");
	return now_ns();
}

static int64_t touch(enum rushmore_phase phase, int finger, int x, int y)
{
	const int64_t start = begin();

	reader_touch(&reader,
		     &(struct rushmore_touch){
			     phase, { x, y }, finger, .is_private = true });
	reader_present(&reader, false);
	check(reader.status, "a touch");
	return now_ns() - start;
}

/* Its dearest step. With a second finger held still, it is a pinch. */
static int64_t drag(int x, int y, int across, int down, bool is_pinch)
{
	int64_t worst = 0;

	touch(RUSHMORE_TOUCH_DOWN, 0, x, y);
	if (is_pinch)
		touch(RUSHMORE_TOUCH_DOWN, 1, 600, 400);
	for (int i = 0; i < STEPS; i++) {
		const int64_t cost =
			touch(RUSHMORE_TOUCH_MOVE, 0, x += across, y += down);

		worst = MAX(worst, cost);
	}
	if (is_pinch)
		touch(RUSHMORE_TOUCH_UP, 1, 600, 400);
	touch(RUSHMORE_TOUCH_UP, 0, x, y);
	return worst;
}

static void measure_viewer(void)
{
	report("viewer_zoom", drag(700, 400, STEP_PIXELS, 0, true));
	report("viewer_pan", drag(900, 600, -STEP_PIXELS, -STEP_PIXELS, false));
	press(&reader, WINDOW);
	report("viewer_window", drag(400, 300, 4, 2, false));
}

static const struct rushmore_target *panel(void)
{
	static struct rushmore_target target;

	target = target_in(&window.draft, WHOLE_PANEL);
	return &target;
}

static int64_t show(const struct rushmore_look *look, bool is_moving)
{
	const int64_t start = begin();
	bool is_sharp;

	check(rushmore_study_paint(study, look, panel(),
				   is_moving ? &is_sharp : NULL),
	      "a look");
	window_present(&window, WHOLE_PANEL);
	return now_ns() - start;
}

/* The zoom goes through a whole level, and the rest are where a level is shrunk most. */
static void measure_panel(void)
{
	struct rushmore_look look = { 0 };
	int64_t zoom = 0, pan = 0, tone = 0, cost;

	check(rushmore_study_fit(study, &look, panel()), "a look");
	look.centre.x -= 400;
	look.zoom = 0.63 / pow(ZOOM_STEP, 5);
	show(&look, false);
	for (int i = 0; i < 5; i++) {
		look.zoom *= ZOOM_STEP;
		cost = show(&look, true);
		zoom = MAX(zoom, cost);
	}
	report("sharpen", show(&look, false));
	for (int i = 0; i < STEPS; i++) {
		look.centre.x += STEP_PIXELS / look.zoom;
		look.centre.y += STEP_PIXELS / look.zoom / 2;
		cost = show(&look, true);
		pan = MAX(pan, cost);
	}
	show(&look, false);
	for (look.window_low = 10, look.window_high = 200; look.window_low < 15;
	     look.window_low++) {
		cost = show(&look, true);
		tone = MAX(tone, cost);
	}
	report("panel_zoom", zoom);
	report("panel_pan", pan);
	report("panel_window", tone);
}

static void measure_slices(void)
{
	struct rushmore_look look = { 0 };
	int64_t worst = 0;

	report("viewer_slice", drag(600, 100, 0, 20, false));
	check(rushmore_study_fit(study, &look, panel()), "a look");
	/* Those that the drag did not reach, so that none is in the cache. */
	for (look.frame = STEPS + 4;
	     look.frame < reader.panes[0].series->frame_count; look.frame++) {
		const int64_t cost = show(&look, false);

		worst = MAX(worst, cost);
	}
	report("panel_slice", worst);
}

int main(int argc, char **argv)
{
	const int64_t start = now_ns();

	if (argc != 3)
		return 2;
	open_study(argv[2]);
	report("first", now_ns() - start);
	if (!strcmp(argv[1], "slices"))
		measure_slices();
	else if (!strcmp(argv[1], "viewer"))
		measure_viewer();
	else
		measure_panel();
	return 0;
}
