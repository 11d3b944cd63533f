// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keeps each widget's surface in step with it. A change is made on a copy of
 * the widget, which replaces the widget once the secure world has agreed.
 */
#include "widget.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MIN_FPS 0.001
#define MAX_FPS 1000
#define PRESSED_FRAME 1

static const struct rushmore_info *info_of(const struct rushmore_widget *widget)
{
	return rushmore_get_info(widget->content);
}

static bool has_one_frame(const struct rushmore_widget *widget)
{
	return info_of(widget)->frame_count == 1;
}

static struct rushmore_view view_of(const struct rushmore_widget *widget)
{
	struct rushmore_view view = widget->placement.view;

	view.invert ^= widget->pressed && has_one_frame(widget);
	return view;
}

static void unlink_widget(struct rushmore_widget *widget)
{
	struct rushmore_widget **link = &widget->screen->widgets;

	while (*link && *link != widget)
		link = &(*link)->next;
	if (*link)
		*link = widget->next;
}

static void bring_to_front(struct rushmore_widget *widget)
{
	unlink_widget(widget);
	widget->next = widget->screen->widgets;
	widget->screen->widgets = widget;
}

static enum rushmore_status put_up(struct rushmore_widget *widget)
{
	struct rushmore_view view = view_of(widget);
	enum rushmore_status status =
		rushmore_show(widget->content, &view, &widget->surface);

	if (!status && widget->playback.frame)
		status = rushmore_seek(widget->surface, widget->playback.frame);
	if (!status && widget->playback.playing)
		status = rushmore_play(widget->surface, widget->fps,
				       widget->loop);
	if (status)
		rushmore_remove(widget->surface);
	return status;
}

/* Removal fails only with the session, and that takes the pixels with it. */
static void take_down(struct rushmore_widget *widget)
{
	rushmore_remove(widget->surface);
	widget->surface = NULL;
	widget->pressed = false;
	if (widget->is_button)
		widget->playback.frame = 0;
}

static enum rushmore_status update(struct rushmore_widget *widget, bool replace)
{
	struct rushmore_view view = view_of(widget);
	enum rushmore_status status;

	if (!replace)
		return rushmore_set_view(widget->surface, &view);
	status = rushmore_replace(widget->surface, widget->content, &view);
	/* It was playing, so only the checks that are already made could fail. */
	if (!status && widget->playback.playing)
		rushmore_play(widget->surface, widget->fps, widget->loop);
	return status;
}

static enum rushmore_status check_kind(const struct rushmore_widget *widget)
{
	enum rushmore_format format = info_of(widget)->format;
	bool changes = widget->is_button || widget->playback.playing;

	return format == RUSHMORE_DATA ||
			       (format == RUSHMORE_VISUAL && changes) ?
		       RUSHMORE_E_WRONG_KIND :
		       RUSHMORE_OK;
}

static bool overlap(struct rushmore_rect a, struct rushmore_rect b)
{
	return a.x < b.x + b.width && b.x < a.x + a.width &&
	       a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Linux can stall an app, and so choose when it changes what lies under a finger. */
static void unsettle(struct rushmore_screen *screen, struct rushmore_rect where)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	for (struct rushmore_widget *w = screen->widgets; w; w = w->next)
		if (overlap(w->placement.picture, where))
			w->settles_ns = now.tv_sec * 1000000000LL +
					now.tv_nsec +
					RUSHMORE_SETTLE_MS * 1000000LL;
}

static void adopt(struct rushmore_widget *widget,
		  const struct rushmore_widget *next)
{
	bool restacked = !widget->surface ||
			 widget->layout.view.z != next->layout.view.z;
	const struct rushmore_rect old = widget->placement.picture;
	const bool has_changed =
		widget->surface != next->surface ||
		(next->surface &&
		 (restacked || widget->content != next->content ||
		  memcmp(&old, &next->placement.picture, sizeof(old)) != 0));

	*widget = *next;
	if (restacked)
		bring_to_front(widget);
	if (has_changed) {
		unsettle(widget->screen, old);
		unsettle(widget->screen, widget->placement.picture);
	}
	if (!widget->surface && widget->screen->touched == widget)
		widget->screen->touched = NULL;
}

static enum rushmore_status change(struct rushmore_widget *widget,
				   struct rushmore_widget *next, bool replace)
{
	enum rushmore_status status = check_kind(next);

	if (!status)
		status = rushmore__widget_place(info_of(next), &next->layout,
						&next->placement);
	if (status)
		return status;
	if (!next->placement.visible)
		take_down(next);
	else
		status = next->surface ? update(next, replace) : put_up(next);
	if (!status)
		adopt(widget, next);
	return status;
}

enum rushmore_status
rushmore_widget_set_layout(struct rushmore_widget *widget,
			   const struct rushmore_layout *layout)
{
	struct rushmore_widget next = *widget;

	next.layout = *layout;
	next.playback = rushmore_widget_get_playback(widget);
	return change(widget, &next, false);
}

struct rushmore_layout
rushmore_widget_get_layout(const struct rushmore_widget *widget)
{
	return widget->layout;
}

enum rushmore_status
rushmore_widget_set_content(struct rushmore_widget *widget,
			    struct rushmore_content *content,
			    const struct rushmore_layout *layout)
{
	struct rushmore_widget next = *widget;

	next.content = content;
	next.layout = layout ? *layout : widget->layout;
	next.pressed = false;
	next.playback = (struct rushmore_playback){
		.playing = rushmore_widget_get_playback(widget).playing
	};
	return change(widget, &next, true);
}

enum rushmore_status rushmore__widget_press(struct rushmore_widget *widget,
					    bool pressed)
{
	struct rushmore_widget next = *widget;
	enum rushmore_status status;

	if (!widget->is_button || widget->pressed == pressed)
		return RUSHMORE_OK;
	next.pressed = pressed;
	status = has_one_frame(widget) ?
			 update(&next, false) :
			 rushmore_seek(widget->surface,
				       pressed ? PRESSED_FRAME : 0);
	if (!status)
		widget->pressed = pressed;
	return status;
}

enum rushmore_status rushmore_widget_seek(struct rushmore_widget *widget,
					  unsigned int frame)
{
	if (widget->is_button)
		return RUSHMORE_E_WRONG_KIND;
	if (widget->surface)
		return rushmore_seek(widget->surface, frame);
	if (frame >= info_of(widget)->frame_count)
		return RUSHMORE_E_NO_FRAME;
	widget->playback.frame = frame;
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_widget_play(struct rushmore_widget *widget,
					  double fps, bool loop)
{
	enum rushmore_status status = RUSHMORE_OK;

	if (widget->is_button || info_of(widget)->format == RUSHMORE_VISUAL)
		return RUSHMORE_E_WRONG_KIND;
	if (!(fps == 0 || (fps >= MIN_FPS && fps <= MAX_FPS)))
		return RUSHMORE_E_BAD_ARGUMENT;
	if (widget->surface)
		status = rushmore_play(widget->surface, fps, loop);
	if (status)
		return status;
	widget->playback =
		(struct rushmore_playback){ .playing = true,
					    .frame = widget->playback.frame };
	widget->fps = fps;
	widget->loop = loop;
	return RUSHMORE_OK;
}

void rushmore_widget_pause(struct rushmore_widget *widget)
{
	if (widget->surface)
		rushmore_pause(widget->surface);
	widget->playback.playing = false;
}

struct rushmore_playback
rushmore_widget_get_playback(const struct rushmore_widget *widget)
{
	return widget->surface ? rushmore_get_playback(widget->surface) :
				 widget->playback;
}

static enum rushmore_status add(struct rushmore_widget model,
				const struct rushmore_layout *layout,
				struct rushmore_widget **widget)
{
	enum rushmore_status status;

	*widget = malloc(sizeof(**widget));
	if (!*widget)
		return RUSHMORE_E_NO_MEMORY;
	**widget = model;
	status = rushmore_widget_set_layout(*widget, layout);
	if (status) {
		free(*widget);
		*widget = NULL;
	}
	return status;
}

enum rushmore_status rushmore_add_image(struct rushmore_screen *screen,
					struct rushmore_content *content,
					const struct rushmore_layout *layout,
					struct rushmore_widget **widget)
{
	struct rushmore_widget image = { .screen = screen, .content = content };

	return add(image, layout, widget);
}

enum rushmore_status rushmore_add_animation(
	struct rushmore_screen *screen, struct rushmore_content *content,
	const struct rushmore_layout *layout, struct rushmore_widget **widget)
{
	struct rushmore_widget animation = { .screen = screen,
					     .content = content,
					     .playback.playing = true,
					     .loop = true };

	return add(animation, layout, widget);
}

enum rushmore_status rushmore_add_button(struct rushmore_screen *screen,
					 struct rushmore_content *content,
					 const struct rushmore_layout *layout,
					 struct rushmore_widget **widget)
{
	struct rushmore_widget button = { .screen = screen,
					  .content = content,
					  .is_button = true };

	return add(button, layout, widget);
}

void rushmore_widget_free(struct rushmore_widget *widget)
{
	if (!widget)
		return;
	if (widget->screen->touched == widget)
		widget->screen->touched = NULL;
	unlink_widget(widget);
	rushmore_remove(widget->surface);
	if (widget->surface)
		unsettle(widget->screen, widget->placement.picture);
	free(widget);
}
