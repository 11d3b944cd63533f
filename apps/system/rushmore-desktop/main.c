// SPDX-License-Identifier: BSD-2-Clause
/*
 * Animates Linux's own framebuffer until it is killed, and prints "drawn" after
 * the first frame. It knows nothing of the overlay.
 */
#include <err.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "scene.h"

#define PAUSE_US 66000

static struct canvas backdrop, draft;

/* Through a draft, so that the screen never shows a widget half drawn. */
static void draw_frame(struct canvas *screen)
{
	struct timespec now;
	float seconds;

	clock_gettime(CLOCK_MONOTONIC, &now);
	seconds = (float)now.tv_sec + (float)now.tv_nsec / 1e9f;
	for (size_t i = 0; i < widget_count; i++) {
		copy_box(&draft, &backdrop, widgets[i].box);
		widgets[i].draw(&draft, widgets[i].box, seconds);
		copy_box(screen, &draft, widgets[i].box);
	}
}

int main(int argc, char **argv)
{
	struct canvas screen;

	if (argc > 1)
		errx(2,
		     "takes no arguments, not '%s'; it animates /dev/fb0 until killed",
		     argv[1]);
	screen = map_framebuffer();
	backdrop = new_canvas();
	draft = new_canvas();
	draw_backdrop(&backdrop);
	copy_box(&screen, &backdrop, WHOLE_PANEL);
	draw_frame(&screen);
	puts("drawn");
	fflush(stdout);
	for (;;) {
		usleep(PAUSE_US);
		draw_frame(&screen);
	}
}
