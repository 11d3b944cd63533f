// SPDX-License-Identifier: BSD-2-Clause
#include "window.h"

#include <err.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define POINTER_WAIT_MS 30000
#define LONGEST_WAIT_SECONDS 60

static void draw_bar(struct canvas *canvas, enum icon icon, const char *title,
		     const char *subtitle)
{
	struct box badge = { 24, 14, 36, 36 };

	fill(canvas, (struct box){ 0, 0, WIDTH, BAR_HEIGHT }, CARD);
	fill(canvas, (struct box){ 0, BAR_HEIGHT - 1, WIDTH, 1 }, RAISED);
	fill_rounded(canvas, badge, 10, TEAL);
	draw_icon(canvas, icon, centre_of(badge), 19, NIGHT);
	draw_text(canvas, (struct box){ 74, 0, 500, BAR_HEIGHT },
		  (struct type){ &font_heading, INK, LEFT }, "%s", title);
	draw_text(canvas, (struct box){ 600, 0, WIDTH - 624, BAR_HEIGHT },
		  (struct type){ &font_body, DIM_INK, RIGHT }, "%s", subtitle);
}

static void begin_bare(struct window *window)
{
	setlinebuf(stdout);
	check(rushmore_connect(&window->rm), "no session");
	check(rushmore_pointer_open(NULL, POINTER_WAIT_MS, &window->pointer),
	      "no pointer");
	window->screen = window->draft = new_canvas();
}

static void begin(struct window *window, enum icon icon, const char *title,
		  const char *subtitle)
{
	begin_bare(window);
	window->screen = window->is_secure ? new_canvas() : map_framebuffer();
	fill(&window->draft, BELOW_BAR, NIGHT);
	draw_bar(&window->draft, icon, title, subtitle);
	copy_box(&window->screen, &window->draft, WHOLE_PANEL);
}

void window_open(struct window *window, enum icon icon, const char *title,
		 const char *subtitle)
{
	*window = (struct window){ 0 };
	begin(window, icon, title, subtitle);
}

void window_open_secure(struct window *window, enum icon icon,
			const char *title, const char *subtitle, int z)
{
	*window = (struct window){ .is_secure = true, .z = z };
	begin(window, icon, title, subtitle);
}

void window_open_bare(struct window *window)
{
	*window = (struct window){ .is_secure = true };
	begin_bare(window);
}

void window_present(struct window *window, struct box box)
{
	const struct rushmore_canvas canvas = { window->screen.pixels[0], WIDTH,
						HEIGHT };
	const struct rushmore_rect changed = { box.x, box.y, box.width,
					       box.height };
	const struct rushmore_view view = { .z = window->z };

	if (window->screen.pixels != window->draft.pixels)
		copy_box(&window->screen, &window->draft, box);
	if (window->surface)
		check(rushmore_draw(window->surface, &canvas, &changed, 1),
		      "the window");
	else if (window->is_secure)
		check(rushmore_show_canvas(window->rm, &canvas, &view,
					   &window->surface),
		      "the window");
}

static struct rushmore_touch next_touch(struct window *window)
{
	struct rushmore_touch touch = window->waiting;

	window->waiting.phase = RUSHMORE_TOUCH_NONE;
	if (touch.phase == RUSHMORE_TOUCH_NONE)
		check(rushmore_pointer_read(window->pointer, 0, &touch),
		      "the pointer");
	return touch;
}

static struct rushmore_touch latest_touch(struct window *window)
{
	struct rushmore_touch touch = next_touch(window);

	while (touch.phase == RUSHMORE_TOUCH_MOVE) {
		window->waiting = next_touch(window);
		if (window->waiting.phase != RUSHMORE_TOUCH_MOVE)
			break;
		touch = next_touch(window);
	}
	return touch;
}

bool window_wait(struct window *window, int fd, double seconds)
{
	struct pollfd sources[] = {
		{ rushmore_pointer_fd(window->pointer), POLLIN, 0 },
		{ fd, POLLIN, 0 },
	};
	struct rushmore_touch *touch = &window->touch;

	*touch = latest_touch(window);
	if (touch->phase == RUSHMORE_TOUCH_NONE && seconds > 0) {
		poll(sources, 2,
		     (int)ceil(1000 * fmin(seconds, LONGEST_WAIT_SECONDS)));
		*touch = latest_touch(window);
	}
	if (touch->phase == RUSHMORE_TOUCH_NONE)
		return false;
	if (touch->phase == RUSHMORE_TOUCH_DOWN)
		window->landing = *touch;
	window->held = touch->phase == RUSHMORE_TOUCH_DOWN ||
		       touch->phase == RUSHMORE_TOUCH_MOVE;
	return true;
}

void window_forget_touches(struct window *window)
{
	while (window_wait(window, -1, 0))
		;
	window->landing.at = (struct rushmore_point){ -1, -1 };
}

bool is_dragged(const struct window *window, struct box box)
{
	return window->held &&
	       contains(box, window->landing.at.x, window->landing.at.y);
}

bool is_clicked(const struct window *window, struct box box)
{
	return window->touch.phase == RUSHMORE_TOUCH_UP &&
	       contains(box, window->landing.at.x, window->landing.at.y) &&
	       contains(box, window->touch.at.x, window->touch.at.y);
}

double seconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

const char *explain(enum rushmore_status status)
{
	bool has_cause =
		status == RUSHMORE_E_BAD_URL || status == RUSHMORE_E_NETWORK ||
		status == RUSHMORE_E_REFUSED || status == RUSHMORE_E_TOO_LARGE;

	if (status == RUSHMORE_E_FILE)
		return strerror(errno);
	return has_cause ? rushmore_service_error() : rushmore_strerror(status);
}

void check(enum rushmore_status status, const char *what)
{
	if (status)
		errx(EXIT_FAILURE, "%s: %s: %s", what,
		     rushmore_status_name(status), explain(status));
}
