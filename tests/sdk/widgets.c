// SPDX-License-Identifier: BSD-2-Clause
/*
 * An image, an animation and a button, in C that is also C++. It prints each
 * touch. The button turns the image, and hides or brings back the animation.
 */
#include <err.h>
#include <rushmore/widget.h>
#include <stdio.h>
#include <string.h>

static struct rushmore *rm;
static struct rushmore_widget *image, *animation, *button;

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static struct rushmore_content *opened(const char *path)
{
	struct rushmore_content *content;

	check(rushmore_open(rm, path, &content));
	return content;
}

static void add_widgets(struct rushmore_screen *screen)
{
	const struct rushmore_rect boxes[] = { { 100, 100, 400, 400 },
					       { 600, 100, 80, 60 },
					       { 600, 400, 200, 100 } };
	struct rushmore_layout layout;

	memset(&layout, 0, sizeof(layout));
	layout.box = boxes[2];
	check(rushmore_add_button(screen, opened("button.rsm"), &layout,
				  &button));
	layout.box = boxes[1];
	check(rushmore_add_animation(screen, opened("film.rsm"), &layout,
				     &animation));
	layout.box = boxes[0];
	layout.view.mirror = true;
	check(rushmore_add_image(screen, opened("image.rsm"), &layout, &image));
}

static void on_click(void)
{
	struct rushmore_layout layout = rushmore_widget_get_layout(image);

	layout.view.rotation = (layout.view.rotation + 90) % 360;
	check(rushmore_widget_set_layout(image, &layout));
	layout = rushmore_widget_get_layout(animation);
	layout.hidden = !layout.hidden;
	check(rushmore_widget_set_layout(animation, &layout));
}

static void report(const struct rushmore_event *event)
{
	const char *const phases[] = { "none", "down", "move", "up", "cancel" };

	check(rushmore_sync(rm));
	printf("%s box %d %d pixel %d %d%s\n", phases[event->phase],
	       event->in_box.x, event->in_box.y, event->pixel.x, event->pixel.y,
	       event->clicked ? " clicked" : "");
	fflush(stdout);
}

int main(void)
{
	struct rushmore_screen *screen;
	struct rushmore_pointer *pointer;
	struct rushmore_touch touch;
	struct rushmore_event event;

	check(rushmore_connect(&rm));
	check(rushmore_screen_new(&screen));
	add_widgets(screen);
	check(rushmore_pointer_open(NULL, 60000, &pointer));
	check(rushmore_sync(rm));
	puts("shown");
	fflush(stdout);
	for (;;) {
		check(rushmore_pointer_read(pointer, -1, &touch));
		check(rushmore_screen_touch(screen, &touch, &event));
		if (event.clicked && event.widget == button)
			on_click();
		if (event.widget)
			report(&event);
	}
}
