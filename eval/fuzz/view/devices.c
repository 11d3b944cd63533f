// SPDX-License-Identifier: BSD-2-Clause
/* The app's requests of its screen and its touch screen. */
#include <asm-generic/ioctls.h>
#include <linux/fb.h>

#include "model.h"

#define FB_FIXED_SIZE 68

static void judge_panel(void)
{
	const bool shows_what_was_drawn =
		!is_smooth() || !has_session() ||
		!memcmp(panel, contents[PIXELS].bytes, SCREEN_SIZE);

	RULE(shows_what_was_drawn);
}

static void control_screen(uint32_t descriptor, const struct opened *opened)
{
	const uint32_t request = ANY_OF(
		FBIOGET_VSCREENINFO, FBIOGET_FSCREENINFO, FBIOPAN_DISPLAY,
		FBIO_WAITFORVSYNC, FBIOBLANK, FIONREAD, FIOCLEX, TCGETS);
	const uint32_t size = request == FBIOGET_FSCREENINFO ?
				      FB_FIXED_SIZE :
				      sizeof(struct fb_var_screeninfo);
	int32_t result;

	memory_scribble(SMALL, size);
	result = CALL(ioctl, descriptor, request, output(SMALL, size));
	if (!opened || opened->kind != SCREEN)
		return;
	if (request == FBIOGET_VSCREENINFO)
		RULE(!result && peek(SMALL) == SCREEN_WIDTH &&
		     peek(SMALL + 4) == SCREEN_HEIGHT);
	if (request == FBIOPAN_DISPLAY || request == FBIO_WAITFORVSYNC)
		judge_panel();
}

static void query_touch(uint32_t descriptor)
{
	const uint32_t query = ANY_OF(1, 2, 6, 7, 9, 0x18, 0x19, 0x20, 0x21,
				      0x23, 0x40, 0x41, 0x58, 0x75, 0x79, 0x90);
	const uint32_t size = ANY_OF(0, 1, 4, 24, 96, 200);

	RULE(CALL(ioctl, descriptor,
		  _IOC(ONE_IN(8) ? _IOC_WRITE : _IOC_READ, 'E', query, size),
		  output(SMALL, size)) <= (int32_t)size);
}

void act_control(void)
{
	const uint32_t descriptor = any_descriptor();
	struct opened *opened = opened_at(descriptor);

	if (ONE_IN(8)) {
		poke(SMALL, 1);
		if (!CALL(ioctl, descriptor, FIONBIO, SMALL) && opened)
			opened->flags |= O_NONBLOCK;
	} else if (opened && opened->kind == POINTER) {
		query_touch(descriptor);
	} else {
		control_screen(descriptor, opened);
	}
}

void act_wait(void)
{
	if (ONE_IN(2))
		CALL(fsync, any_descriptor());
	else
		CALL(pause, 0);
	judge_panel();
}
