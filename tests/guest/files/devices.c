// SPDX-License-Identifier: BSD-2-Clause
/* A framebuffer program, which knows nothing of the library. */
#include <fcntl.h>
#include <linux/fb.h>
#include <linux/input.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "steps.h"

static struct fb_var_screeninfo mode;
static uint32_t *pixels;
static int screen;

static void open_screen(void)
{
	struct fb_fix_screeninfo layout;

	screen = open("/dev/fb0", O_RDWR);
	CHECK(!ioctl(screen, FBIOGET_VSCREENINFO, &mode));
	CHECK(!ioctl(screen, FBIOGET_FSCREENINFO, &layout));
	pixels = mmap(NULL, layout.smem_len, PROT_READ | PROT_WRITE, MAP_SHARED,
		      screen, 0);
	CHECK(pixels != MAP_FAILED);
	printf("%ux%u %u %u\n", mode.xres, mode.yres, mode.bits_per_pixel,
	       layout.line_length);
}

static void paint(void)
{
	const uint32_t seed = (uint32_t)number();

	for (uint32_t y = 0; y < mode.yres; y++)
		for (uint32_t x = 0; x < mode.xres; x++)
			pixels[y * mode.xres + x] =
				(y * 4099 + x + seed) * 0x9e3779b9;
}

static void read_into_screen(void)
{
	show(read(open(word(), O_RDONLY), pixels, 4 * mode.xres * mode.yres));
}

/* One event a read, and only when poll() says that there is one. */
static void print_touches(void)
{
	struct pollfd input = { open("/dev/input/event0", O_RDONLY), POLLIN,
				0 };
	struct input_absinfo x, y;
	struct input_event event;

	CHECK(!ioctl(input.fd, EVIOCGABS(ABS_MT_POSITION_X), &x));
	CHECK(!ioctl(input.fd, EVIOCGABS(ABS_Y), &y));
	CHECK(!ioctl(input.fd, EVIOCGRAB, 1));
	printf("range %d %d\n", x.maximum, y.maximum);
	for (const int polls = (int)number(); !polls || poll(&input, 1, -1);) {
		CHECK(read(input.fd, &event, sizeof(event)) == sizeof(event));
		if (event.type == EV_KEY && event.code == BTN_TOUCH)
			printf(event.value ? "down " : "up ");
		if (event.type == EV_ABS && event.code <= ABS_Y)
			printf("%d ", event.value);
		if (event.type == EV_SYN)
			puts("report");
	}
}

const struct test_case device_steps[] = {
	{ "screen", open_screen },
	{ "paint", paint },
	{ "splash", read_into_screen },
	{ "touches", print_touches },
	{ 0 },
};
