// SPDX-License-Identifier: BSD-2-Clause
/*
 * touch-app STEP...	an app that takes touches, for the attacks and the tests
 *
 *	two		asks for both fingers
 *	box X,Y,W,H	draws a box
 *	show FILE	shows sealed content, at 100,100
 *	watch		says "ready", and prints each touch
 *	flicker		has the last box come and go, for ever
 *	button FILE	a button at 100,100, which a SIGUSR1 moves a little; prints its clicks
 *	keyboard	says "lifted" for each key, and then what was typed, in hex
 *	paragraph TEXT	paints the text in the confirmation's box, and prints the status
 *	tell URL ITEM	fetches the item, and twice sends a message about it
 */
#include <err.h>
#include <rushmore/confirm.h>
#include <rushmore/keyboard.h>
#include <rushmore/service.h>
#include <rushmore/text.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct rushmore *rm;
static struct rushmore_pointer *pointer;
static struct rushmore_surface *surface;
static struct rushmore_canvas canvas;
static struct rushmore_view view;
static uint32_t pixels[RUSHMORE_PANEL_WIDTH * RUSHMORE_PANEL_HEIGHT];
static volatile sig_atomic_t is_nudged;

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_status_name(status));
}

static struct rushmore_touch next_touch(void)
{
	struct rushmore_touch touch;

	check(rushmore_pointer_read(pointer, 100, &touch));
	return touch;
}

static void say_ready(void)
{
	check(rushmore_sync(rm));
	puts("ready");
}

static void draw_box(char *place)
{
	view.x = (int)strtol(place, &place, 10);
	view.y = (int)strtol(place + 1, &place, 10);
	canvas.width = strtoul(place + 1, &place, 10);
	canvas.height = strtoul(place + 1, &place, 10);
	canvas.pixels = memset(pixels, 0x80,
			       sizeof(*pixels) * canvas.width * canvas.height);
	check(rushmore_show_canvas(rm, &canvas, &view, &surface));
}

static struct rushmore_content *open_content(const char *path)
{
	struct rushmore_content *content;

	check(rushmore_open(rm, path, &content));
	return content;
}

static void watch(void)
{
	static const char *const phases[] = { NULL, "down", "move", "up",
					      "cancel" };

	for (say_ready();;) {
		const struct rushmore_touch touch = next_touch();

		if (touch.phase == RUSHMORE_TOUCH_CANCEL)
			puts(phases[touch.phase]);
		else if (touch.phase)
			printf("%s %d %d %d %s\n", phases[touch.phase],
			       touch.finger, touch.at.x, touch.at.y,
			       touch.is_private ? "private" : "public");
	}
}

static void flicker(void)
{
	for (say_ready();;) {
		rushmore_remove(surface);
		usleep(40000);
		check(rushmore_show_canvas(rm, &canvas, &view, &surface));
		check(rushmore_sync(rm));
	}
}

static void note_nudge(int signal)
{
	is_nudged = signal;
}

static void run_button(const char *path)
{
	struct rushmore_layout layout = { .box = { 100, 100, 200, 200 } };
	struct rushmore_screen *screen;
	struct rushmore_widget *button;

	signal(SIGUSR1, note_nudge);
	check(rushmore_screen_new(&screen));
	check(rushmore_add_button(screen, open_content(path), &layout,
				  &button));
	for (say_ready();;) {
		const struct rushmore_touch touch = next_touch();
		struct rushmore_event event;

		if (is_nudged) {
			is_nudged = 0;
			layout.box.x += 10;
			check(rushmore_widget_set_layout(button, &layout));
			puts("moved");
		}
		check(rushmore_screen_touch(screen, &touch, &event));
		if (touch.phase == RUSHMORE_TOUCH_UP)
			puts(event.clicked ? "lifted: click" :
					     "lifted: nothing");
	}
}

static void run_keyboard(void)
{
	struct rushmore_keyboard *keyboard;

	check(rushmore_add_keyboard(
		rm, (struct rushmore_rect){ 160, 380, 960, 400 }, 0,
		&keyboard));
	for (say_ready(); !rushmore_keyboard_is_done(keyboard);) {
		const struct rushmore_touch touch = next_touch();

		check(rushmore_keyboard_touch(keyboard, &touch));
		if (touch.phase == RUSHMORE_TOUCH_UP)
			puts("lifted");
	}
	for (const char *at = rushmore_keyboard_text(keyboard); *at; at++)
		printf("%02x", *at);
	puts(" typed");
	rushmore_keyboard_free(keyboard);
}

static void paint(const char *text)
{
	const struct rushmore_paragraph paragraph = {
		{ 0, 0, CONFIRM_BOX_WIDTH, CONFIRM_BOX_HEIGHT },
		.largest = CONFIRM_SMALLEST_TYPE,
		.smallest = CONFIRM_SMALLEST_TYPE
	};

	puts(rushmore_status_name(rushmore_paint_paragraph(
		pixels, RUSHMORE_PANEL_WIDTH, RUSHMORE_PANEL_HEIGHT, &paragraph,
		text)));
}

static void tell(const char *url, const char *item)
{
	uint8_t reply[RUSHMORE_MESSAGE_SIZE];
	struct rushmore_content *content;

	check(rushmore_fetch(rm, url, item, &content));
	for (int i = 0; i < 2; i++)
		puts(rushmore_status_name(
			rushmore_tell(content, "\1", 1, reply)));
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	check(rushmore_connect(&rm));
	check(rushmore_pointer_open(NULL, 5000, &pointer));
	for (char **step = argv + 1; step < argv + argc; step++) {
		if (!strcmp(*step, "two"))
			rushmore_pointer_use_two_fingers(pointer);
		else if (!strcmp(*step, "box"))
			draw_box(*++step);
		else if (!strcmp(*step, "show"))
			check(rushmore_show(
				open_content(*++step),
				&(struct rushmore_view){ .x = 100, .y = 100 },
				&surface));
		else if (!strcmp(*step, "watch"))
			watch();
		else if (!strcmp(*step, "flicker"))
			flicker();
		else if (!strcmp(*step, "button"))
			run_button(*++step);
		else if (!strcmp(*step, "keyboard"))
			run_keyboard();
		else if (!strcmp(*step, "paragraph"))
			paint(*++step);
		else if (!strcmp(*step, "tell"))
			step += 2, tell(step[-1], *step);
	}
	return 0;
}
