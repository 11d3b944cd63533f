// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs one case of rushmore/widget.h against the real core, among the files that
 * test_widgets.py seals. Frame n of each film is 40x30, of the grey level 10 + n.
 * map.rsm is 7x5, and a pixel's red and green are its own x and y.
 */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <rushmore/widget.h>
#include <string.h>
#include <unistd.h>

#include "../../platform/host/display.h"
#include "case.h"

#define LAYOUT(...) (&(struct rushmore_layout){ .box = __VA_ARGS__ })
#define NOTHING (-1)
#define INVERTED (255 - 10 - 10)

#define NONE RUSHMORE_TOUCH_NONE
#define DOWN RUSHMORE_TOUCH_DOWN
#define MOVE RUSHMORE_TOUCH_MOVE
#define UP RUSHMORE_TOUCH_UP
#define CANCEL RUSHMORE_TOUCH_CANCEL

static struct rushmore *rm;
static struct rushmore_screen *screen;

static struct rushmore_content *opened(const char *path)
{
	struct rushmore_content *content;

	CHECK(!rushmore_open(rm, path, &content));
	return content;
}

static struct rushmore_widget *added(__typeof__(rushmore_add_image) *add,
				     const char *path,
				     const struct rushmore_layout *layout)
{
	struct rushmore_widget *widget;

	CHECK(!add(screen, opened(path), layout, &widget));
	return widget;
}

static uint32_t pixel_at(int x, int y)
{
	host_display_refresh();
	return host_display_overlay()[y * RUSHMORE_PANEL_WIDTH + x];
}

static int frame_at(int x, int y)
{
	uint32_t pixel = pixel_at(x, y);

	return pixel ? (int)(pixel & 0xff) - 10 : NOTHING;
}

static struct rushmore_event touched(enum rushmore_phase phase, int x, int y)
{
	struct rushmore_touch touch = { .phase = phase, .at = { x, y } };
	struct rushmore_event event;

	CHECK(!rushmore_screen_touch(screen, &touch, &event));
	return event;
}

static bool is_at(struct rushmore_widget *widget, struct rushmore_rect rect)
{
	struct rushmore_rect picture = rushmore_widget_get_picture(widget);

	return !memcmp(&picture, &rect, sizeof(rect));
}

static void compare_with_the_panel(const struct rushmore_widget *widget)
{
	int seen = 0;

	for (int i = 0; i < 40 * 40; i++) {
		struct rushmore_point at = { i % 40, i / 40 }, pixel;
		uint32_t shown = pixel_at(at.x, at.y);
		bool on = rushmore_widget_to_image(widget, at, &pixel);

		CHECK(on == (shown != 0));
		CHECK(on == (pixel.x >= 0 && pixel.x < 7 && pixel.y >= 0 &&
			     pixel.y < 5));
		CHECK(!on || (shown >> 8 & 0xffff) ==
				     (uint32_t)(pixel.x << 8 | pixel.y));
		seen += on;
	}
	CHECK(seen);
}

CASE(every_point_maps_to_the_pixel_that_the_core_shows)
{
	struct rushmore_layout layout = { .box = { -3, 2, 21, 22 } };
	struct rushmore_widget *map =
		added(rushmore_add_image, "map.rsm", &layout);

	layout.overflow = true;
	layout.view.x = 2;
	for (unsigned int i = 0; i < 8 * 6; i++) {
		layout.view.rotation = i % 4 * 90;
		layout.view.mirror = i / 4 % 2;
		layout.view.zoom = i / 8;
		CHECK(!rushmore_widget_set_layout(map, &layout));
		compare_with_the_panel(map);
	}
}

CASE(a_picture_is_centred_at_the_largest_zoom_that_fits)
{
	struct rushmore_widget *image = added(rushmore_add_image, "still.rsm",
					      LAYOUT({ 10, 20, 130, 200 }));

	CHECK(is_at(image, (struct rushmore_rect){ 15, 75, 120, 90 }));
	CHECK(!rushmore_widget_set_layout(
		image, LAYOUT({ 10, 20, 130, 200 }, .view.rotation = 90)));
	CHECK(is_at(image, (struct rushmore_rect){ 15, 40, 120, 160 }));
	CHECK(!rushmore_widget_set_layout(image, LAYOUT({ 0, 0, 1280, 800 })));
	CHECK(is_at(image, (struct rushmore_rect){ 320, 160, 640, 480 }));
	CHECK(frame_at(320, 160) == 0 && frame_at(319, 160) == NOTHING);
	CHECK(frame_at(15, 75) == NOTHING);
}

CASE(a_refused_change_leaves_the_widget_as_it_was)
{
	const struct {
		struct rushmore_layout layout;
		enum rushmore_status status;
	} refused[] = {
		{ { .box = { 0, 0, 39, 30 } }, RUSHMORE_E_BAD_VIEW },
		{ { { 0, 0, 40, 30 }, .view.y = 1 }, RUSHMORE_E_BAD_VIEW },
		{ { { 0, 0, 40, 30 }, .view.zoom = UINT_MAX },
		  RUSHMORE_E_BAD_VIEW },
		{ { .view.rotation = 45 }, RUSHMORE_E_BAD_VIEW },
		{ { { 0, 0, 40, 30 }, .view.window_low = 9 },
		  RUSHMORE_E_BAD_VIEW },
		{ { .box = { 0, 0, -1, 30 } }, RUSHMORE_E_BAD_ARGUMENT },
		{ { .box = { INT_MAX, 0, 40, 30 } }, RUSHMORE_E_BAD_ARGUMENT },
		{ { .view.x = INT_MIN }, RUSHMORE_E_BAD_ARGUMENT },
	};
	struct rushmore_widget *image = added(rushmore_add_image, "still.rsm",
					      LAYOUT({ 100, 0, 40, 30 }));
	struct rushmore_widget *other;

	for (size_t i = 0; i < sizeof(refused) / sizeof(refused[0]); i++) {
		const struct rushmore_layout *layout = &refused[i].layout;

		other = image;
		CHECK(rushmore_add_image(screen, opened("still.rsm"), layout,
					 &other) == refused[i].status &&
		      !other);
		CHECK(rushmore_widget_set_layout(image, layout) ==
		      refused[i].status);
	}
	CHECK(rushmore_widget_set_content(image, opened("name.rsm"), NULL) ==
	      RUSHMORE_E_WRONG_KIND);
	CHECK(rushmore_widget_get_layout(image).box.x == 100);
	CHECK(frame_at(100, 0) == 0 && frame_at(0, 0) == NOTHING);
}

CASE(a_widget_out_of_sight_has_no_surface_and_keeps_its_frame)
{
	const struct rushmore_layout away[] = {
		{ { 0, 0, 40, 30 }, .hidden = true },
		{ .box = { 0, 0, 0, 30 } },
		{ .box = { -40, 0, 40, 30 } },
		{ .box = { 0, 800, 40, 30 } },
	};
	struct rushmore_widget *film =
		added(rushmore_add_image, "film.rsm", LAYOUT({ 0, 0, 40, 30 }));

	for (int i = 0; i < 4; i++) {
		CHECK(!rushmore_widget_seek(film, i + 1));
		CHECK(!rushmore_widget_set_layout(film, &away[i]));
		CHECK(frame_at(0, 0) == NOTHING && !touched(DOWN, 0, 0).widget);
		CHECK(rushmore_widget_seek(film, 200) == RUSHMORE_E_NO_FRAME);
		CHECK(!rushmore_widget_set_layout(film,
						  LAYOUT({ -39, 0, 40, 30 })));
		CHECK(frame_at(0, 0) == i + 1);
	}
}

CASE(a_damaged_frame_keeps_a_widget_hidden)
{
	struct rushmore_widget *film =
		added(rushmore_add_image, "damaged.rsm", LAYOUT({ 0 }));

	CHECK(!rushmore_widget_seek(film, 1));
	CHECK(rushmore_widget_set_layout(film, LAYOUT({ 0, 0, 40, 30 })) ==
	      RUSHMORE_E_BAD_TAG);
	CHECK(frame_at(0, 0) == NOTHING && !touched(DOWN, 0, 0).widget);
}

static void await_frames(const struct rushmore_widget *widget)
{
	while (rushmore_widget_get_playback(widget).shown < 2)
		usleep(1000);
}

CASE(an_animation_plays_on_after_hiding_and_new_content_unless_paused)
{
	struct rushmore_widget *film = added(rushmore_add_animation, "film.rsm",
					     LAYOUT({ 0, 0, 40, 30 }));

	await_frames(film);
	CHECK(!rushmore_widget_set_layout(film, LAYOUT({ 0 })));
	CHECK(rushmore_widget_play(film, -1, true) == RUSHMORE_E_BAD_ARGUMENT);
	CHECK(!rushmore_widget_set_layout(film, LAYOUT({ 0, 0, 40, 30 })));
	await_frames(film);
	CHECK(!rushmore_widget_set_content(film, opened("two.rsm"), NULL));
	await_frames(film);
	CHECK(rushmore_widget_get_playback(film).frame < 2);

	rushmore_widget_pause(film);
	CHECK(!rushmore_widget_set_layout(film, LAYOUT({ 0 })));
	CHECK(!rushmore_widget_set_layout(film, LAYOUT({ 0, 0, 40, 30 })));
	CHECK(!rushmore_widget_get_playback(film).playing);
}

static void press_and_release(const char *path, int held)
{
	struct rushmore_widget *button =
		added(rushmore_add_button, path, LAYOUT({ 0, 0, 50, 30 }));

	CHECK(rushmore_widget_seek(button, 0) == RUSHMORE_E_WRONG_KIND);
	CHECK(!touched(DOWN, 0, 0).on_image && frame_at(9, 0) == held);
	CHECK(!rushmore_widget_set_layout(button, LAYOUT({ 0, 0, 52, 30 })));
	CHECK(frame_at(9, 0) == held);
	CHECK(touched(MOVE, INT_MIN, INT_MAX).widget == button &&
	      !frame_at(9, 0));
	CHECK(touched(MOVE, 9, 9).on_image && frame_at(9, 0) == held);
	CHECK(touched(UP, 51, 29).clicked && !frame_at(9, 0));
	CHECK(!touched(UP, 9, 9).widget);

	CHECK(touched(DOWN, 9, 9).widget && !touched(UP, 52, 9).clicked);
	CHECK(touched(DOWN, 9, 9).widget && !touched(CANCEL, 9, 9).clicked);
	CHECK(!frame_at(9, 0));
	CHECK(touched(DOWN, 9, 9).widget && !touched(DOWN, 99, 9).widget);
	CHECK(!touched(UP, 9, 9).widget && !frame_at(9, 0));
	rushmore_widget_free(button);
}

CASE(a_button_clicks_only_when_released_over_it)
{
	press_and_release("two.rsm", 1);
	press_and_release("still.rsm", INVERTED);
}

CASE(a_touch_ends_with_its_widgets_surface)
{
	struct rushmore_widget *button =
		added(rushmore_add_button, "two.rsm", LAYOUT({ 0, 0, 40, 30 }));

	CHECK(touched(DOWN, 9, 9).widget);
	CHECK(!rushmore_widget_set_layout(button, LAYOUT({ 0 })));
	CHECK(!rushmore_widget_set_layout(button, LAYOUT({ 0, 0, 40, 30 })));
	CHECK(!frame_at(9, 9) && !touched(UP, 9, 9).widget);
	CHECK(touched(DOWN, 9, 9).widget);
	rushmore_widget_free(button);
	CHECK(!touched(UP, 9, 9).widget && frame_at(9, 9) == NOTHING);
}

CASE(a_touch_goes_to_the_picture_that_is_seen)
{
	struct rushmore_widget *widgets[4];
	uint32_t random = 1;

	for (int i = 0; i < 4; i++) {
		widgets[i] =
			added(rushmore_add_image, "film.rsm", LAYOUT({ 0 }));
		CHECK(!rushmore_widget_seek(widgets[i], i));
	}
	for (int step = 0; step < 200; step++) {
		int seen;

		random = random * 1664525 + 1013904223;
		CHECK(!rushmore_widget_set_layout(
			widgets[random >> 30],
			LAYOUT({ random >> 20 & 31, 0, 60, 30 },
			       .view.z = random >> 16 & 1,
			       .hidden = !(random >> 12 & 7))));
		seen = frame_at(35, 9);
		CHECK(seen == NOTHING ||
		      touched(DOWN, 35, 9).widget == widgets[seen]);
	}
}

/* The FIFO stands in for a tablet, whose axes run from 100 to 100 + 2 * 1280. */
static int tablet;
static bool tablet_held;

int __wrap_ioctl(int fd, unsigned long request, void *out);
int __wrap_ioctl(int fd, unsigned long request, void *out)
{
	if (lseek(fd, 0, SEEK_CUR) >= 0)
		return -1;
	if (request == EVIOCGABS(ABS_X) || request == EVIOCGABS(ABS_Y))
		*(struct input_absinfo *)out = (struct input_absinfo){
			.value = 1380, .minimum = 100, .maximum = 2659
		};
	else if (_IOC_NR(request) != _IOC_NR(EVIOCGKEY(0)) || tablet_held)
		((uint8_t *)out)[BTN_LEFT / 8] = 1 << BTN_LEFT % 8;
	return 0;
}

static void report(int type, int code, int value)
{
	struct input_event events[] = {
		{ .type = type, .code = code, .value = value },
		{ .type = EV_SYN, .code = SYN_REPORT },
	};

	CHECK(write(tablet, events, sizeof(events)) == sizeof(events));
}

static bool reads(struct rushmore_pointer *pointer, enum rushmore_phase phase,
		  int x, int y)
{
	struct rushmore_touch touch;

	CHECK(!rushmore_pointer_read(pointer, 0, &touch));
	return touch.phase == phase && touch.at.x == x && touch.at.y == y;
}

static struct rushmore_pointer *plugged_in(void)
{
	struct rushmore_pointer *pointer;

	tablet = open("tablet", O_RDWR);
	CHECK(!rushmore_pointer_open("tablet", 0, &pointer));
	return pointer;
}

CASE(reports_become_touches_on_the_panel)
{
	struct rushmore_pointer *pointer = plugged_in();
	struct rushmore_touch touch;

	report(EV_ABS, ABS_X, 103);
	CHECK(reads(pointer, NONE, 0, 0));
	report(EV_KEY, BTN_LEFT, 1);
	report(EV_KEY, BTN_RIGHT, 1);
	report(EV_ABS, ABS_X, INT_MAX);
	report(EV_ABS, ABS_Y, INT_MIN);
	report(EV_KEY, BTN_LEFT, 0);
	CHECK(reads(pointer, DOWN, 1, 400) && reads(pointer, MOVE, 1279, 400));
	CHECK(reads(pointer, MOVE, 1279, 0) && reads(pointer, UP, 1279, 0));
	close(tablet);
	CHECK(rushmore_pointer_read(pointer, -1, &touch) == RUSHMORE_E_FILE);
	rushmore_pointer_close(pointer);
}

CASE(dropped_events_cancel_a_touch_and_start_none)
{
	struct rushmore_pointer *pointer = plugged_in();

	report(EV_KEY, BTN_LEFT, 1);
	tablet_held = true;
	report(EV_SYN, SYN_DROPPED, 0);
	report(EV_ABS, ABS_X, 100);
	report(EV_KEY, BTN_LEFT, 0);
	CHECK(reads(pointer, DOWN, 640, 400) &&
	      reads(pointer, CANCEL, 640, 400));
	CHECK(reads(pointer, NONE, 0, 0));
	report(EV_KEY, BTN_LEFT, 1);
	CHECK(reads(pointer, DOWN, 0, 400));
	rushmore_pointer_close(pointer);
}

CASE(what_is_not_a_tablet_is_refused)
{
	struct rushmore_pointer *pointer;

	CHECK(rushmore_pointer_open("missing", 30, &pointer) ==
	      RUSHMORE_E_FILE);
	CHECK(errno == ENODEV && !pointer);
	CHECK(rushmore_pointer_open("map.rsm", 0, &pointer) == RUSHMORE_E_FILE);
	CHECK(errno == ENODEV && !pointer);
}

int main(int argc, char **argv)
{
	void (*run)(void) = argc == 2 ? dlsym(RTLD_DEFAULT, argv[1]) : NULL;

	CHECK(run && !rushmore_connect(&rm) && !rushmore_screen_new(&screen));
	run();
	rushmore_screen_free(screen);
	host_display_refresh();
	CHECK(!host_display_state().led);
	rushmore_disconnect(rm);
	return 0;
}
