// SPDX-License-Identifier: BSD-2-Clause
/*
 * Animates Linux's own framebuffer until it is killed, and prints "drawn" after
 * the first frame. It knows nothing of the overlay.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "scene.h"

#define FRAMEBUFFER "/dev/fb0"
#define PAUSE_US 66000

static struct canvas backdrop, draft;

static struct canvas *map_screen(void)
{
	struct fb_var_screeninfo mode;
	int fd = open(FRAMEBUFFER, O_RDWR);
	void *screen;

	if (fd < 0 || ioctl(fd, FBIOGET_VSCREENINFO, &mode))
		err(1, FRAMEBUFFER);
	if (mode.xres != WIDTH || mode.yres != HEIGHT ||
	    mode.bits_per_pixel != 32)
		errx(1, FRAMEBUFFER " is not %dx%d at 32 bits", WIDTH, HEIGHT);
	screen = mmap(NULL, sizeof(struct canvas), PROT_READ | PROT_WRITE,
		      MAP_SHARED, fd, 0);
	if (screen == MAP_FAILED)
		err(1, FRAMEBUFFER);
	close(fd);
	return screen;
}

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
	struct canvas *screen;

	if (argc > 1)
		errx(2,
		     "takes no arguments, not '%s'; it animates " FRAMEBUFFER
		     " until killed",
		     argv[1]);
	screen = map_screen();
	draw_backdrop(&backdrop);
	copy_box(screen, &backdrop, (struct box){ 0, 0, WIDTH, HEIGHT });
	draw_frame(screen);
	puts("drawn");
	fflush(stdout);
	for (;;) {
		usleep(PAUSE_US);
		draw_frame(screen);
	}
}
