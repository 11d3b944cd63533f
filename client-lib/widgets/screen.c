// SPDX-License-Identifier: BSD-2-Clause
/* A screen holds widgets, and decides which of them a touch is for. */
#include <stdlib.h>

#include "widget.h"

enum rushmore_status rushmore_screen_new(struct rushmore_screen **screen)
{
	*screen = calloc(1, sizeof(**screen));
	return *screen ? RUSHMORE_OK : RUSHMORE_E_NO_MEMORY;
}

void rushmore_screen_free(struct rushmore_screen *screen)
{
	while (screen && screen->widgets)
		rushmore_widget_free(screen->widgets);
	free(screen);
}

static struct rushmore_widget *in_front(const struct rushmore_screen *screen,
					struct rushmore_point at, bool by_box)
{
	struct rushmore_widget *best = NULL;

	for (struct rushmore_widget *w = screen->widgets; w; w = w->next) {
		struct rushmore_rect rect =
			by_box ? w->layout.box : w->placement.picture;

		if (w->surface && rushmore__widget_contains(rect, at) &&
		    (!best || w->layout.view.z > best->layout.view.z))
			best = w;
	}
	return best;
}

/* A box is clear around its picture, so any picture shows through it. */
static struct rushmore_widget *widget_at(const struct rushmore_screen *screen,
					 struct rushmore_point at)
{
	struct rushmore_widget *widget = in_front(screen, at, false);

	return widget ? widget : in_front(screen, at, true);
}

static enum rushmore_status deliver(struct rushmore_widget *widget,
				    const struct rushmore_touch *touch,
				    struct rushmore_event *event)
{
	bool over = widget_at(widget->screen, touch->at) == widget;
	const int64_t landed = widget->screen->landing.time_ns;
	bool held = touch->phase == RUSHMORE_TOUCH_DOWN ||
		    touch->phase == RUSHMORE_TOUCH_MOVE;

	event->widget = widget;
	event->phase = touch->phase;
	event->in_box = rushmore__widget_offset(widget->layout.box, touch->at);
	event->on_image =
		rushmore_widget_to_image(widget, touch->at, &event->pixel);
	event->clicked = over && touch->phase == RUSHMORE_TOUCH_UP &&
			 (!landed || landed >= widget->settles_ns);
	if (!held)
		widget->screen->touched = NULL;
	return rushmore__widget_press(widget, over && held);
}

enum rushmore_status rushmore_screen_touch(struct rushmore_screen *screen,
					   const struct rushmore_touch *touch,
					   struct rushmore_event *event)
{
	enum rushmore_status released = RUSHMORE_OK, delivered = RUSHMORE_OK;

	*event = (struct rushmore_event){ 0 };
	if (screen->touched && touch->finger != screen->landing.finger &&
	    touch->phase != RUSHMORE_TOUCH_CANCEL)
		return RUSHMORE_OK;
	if (touch->phase == RUSHMORE_TOUCH_DOWN) {
		screen->landing = *touch;
		/* The last touch's end may have been lost. */
		if (screen->touched)
			released =
				rushmore__widget_press(screen->touched, false);
		screen->touched = widget_at(screen, touch->at);
	}
	if (screen->touched && touch->phase != RUSHMORE_TOUCH_NONE)
		delivered = deliver(screen->touched, touch, event);
	return released ? released : delivered;
}
