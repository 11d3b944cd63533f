// SPDX-License-Identifier: BSD-2-Clause
/*
 * Paints the surfaces into the overlay buffer that the display is not reading,
 * then flips. Each buffer has a list of the areas in which it is out of date.
 */
#include "internal.h"

#define MAX_STALE_AREAS 32

/*
 * A flip that is still waiting for the refresh is taken back and joined by the
 * next, so a call seldom waits. The bound stops a busy app from putting off a
 * flip for ever.
 */
#define MAX_JOINED_FLIPS 16

struct buffer {
	struct rm_rect stale[MAX_STALE_AREAS];
	size_t stale_count;
	bool shows_something;
};

static struct buffer buffers[2];
static unsigned int queued; /* the buffer with the newest picture */
static unsigned int joined_flips;
static struct rm_surface *bottom;
/* No grant of anything that is shown or queued ends before this. */
static uint64_t hides_at = HAL_NEVER;

bool rm_is_occupied_locked(unsigned int slot, struct rm_rect rect)
{
	for (const struct rm_surface *s = bottom; s; s = s->above)
		if (s->owner != slot &&
		    !rm_rect_is_empty(rm_rect_overlap(s->visible, rect)))
			return true;
	return false;
}

void rm_stack_locked(struct rm_surface *surface)
{
	struct rm_surface **link = &bottom;

	while (*link && (*link)->view.z <= surface->view.z)
		link = &(*link)->above;
	surface->above = *link;
	*link = surface;
}

void rm_unstack_locked(struct rm_surface *surface)
{
	struct rm_surface **link = &bottom;

	while (*link != surface)
		link = &(*link)->above;
	*link = surface->above;
}

static void add_stale(struct buffer *buffer, struct rm_rect rect)
{
	size_t kept = 0;

	for (size_t i = 0; i < buffer->stale_count; i++)
		if (rm_rect_contains(buffer->stale[i], rect))
			return;
	for (size_t i = 0; i < buffer->stale_count; i++)
		if (!rm_rect_contains(rect, buffer->stale[i]))
			buffer->stale[kept++] = buffer->stale[i];
	if (kept == MAX_STALE_AREAS)
		rect = rm_rect_around(rect, buffer->stale[--kept]);
	buffer->stale[kept] = rect;
	buffer->stale_count = kept + 1;
}

void rm_damage_locked(struct rm_rect rect)
{
	add_stale(&buffers[0], rect);
	add_stale(&buffers[1], rect);
}

/* The highest surface that fills the area hides all those below it. */
static const struct rm_surface *find_cover(struct rm_rect rect)
{
	const struct rm_surface *cover = NULL;

	for (const struct rm_surface *s = bottom; s; s = s->above)
		if (rm_rect_contains(s->visible, rect))
			cover = s;
	return cover;
}

static void repaint_area(uint32_t *overlay, struct rm_rect rect)
{
	const struct rm_surface *cover = find_cover(rect);
	size_t width = (size_t)(rect.right - rect.left);
	uint32_t *left = overlay + rect.left;

	for (size_t y = rect.top; !cover && y < (size_t)rect.bottom; y++)
		rm_bulk_zero(left + y * RM_PANEL_WIDTH, width * sizeof(*left));

	for (const struct rm_surface *s = cover ? cover : bottom; s;
	     s = s->above) {
		struct rm_rect part = rm_rect_overlap(s->visible, rect);

		if (!rm_rect_is_empty(part))
			rm_paint(overlay, s, part);
	}

	for (size_t y = rect.top; y < (size_t)rect.bottom; y++)
		hal_overlay_clean(left + y * RM_PANEL_WIDTH, width);
}

static void repaint(unsigned int index)
{
	struct buffer *buffer = &buffers[index];

	for (size_t i = 0; i < buffer->stale_count; i++)
		repaint_area(rm_overlay(index), buffer->stale[i]);
	buffer->stale_count = 0;
	buffer->shows_something = bottom != NULL;
}

static void wait_for_flip(void)
{
	while (hal_overlay_front() != queued)
		hal_overlay_pause();
}

/*
 * The flip that lit the LED is never taken back: Linux could stop this thread
 * there, and have the light on over its own pixels.
 */
static unsigned int take_back_buffer(void)
{
	unsigned int front;

	if (hal_overlay_front() != queued) {
		if (buffers[!queued].shows_something &&
		    joined_flips < MAX_JOINED_FLIPS)
			hal_overlay_cancel(queued);
		else
			wait_for_flip();
	}
	front = hal_overlay_front();
	joined_flips = front == queued ? 0 : joined_flips + 1;
	rm_tally_landed_locked(bottom, front == queued);
	return !front;
}

static uint64_t first_end(void)
{
	uint64_t ends = HAL_NEVER;

	for (const struct rm_surface *s = bottom; s; s = s->above)
		ends = RM_MIN(ends, s->front.ends);
	return ends;
}

static void hide_at(uint64_t when)
{
	hides_at = when;
	hal_overlay_hide_at(when);
}

/*
 * Linux can stop this thread anywhere. So the time to hide the overlay moves
 * earlier before a flip, and later only after it has landed.
 */
void rm_flip_locked(void)
{
	uint64_t ends;

	if (!buffers[queued].stale_count)
		return;
	queued = take_back_buffer();
	ends = first_end();
	if (ends < hides_at)
		hide_at(ends);
	repaint(queued);

	/* In this order, stopping the thread can only leave the LED dark. */
	if (!bottom)
		hal_overlay_set_led(false);
	hal_overlay_queue(queued);
	if (bottom)
		hal_overlay_set_led(true);

	if (ends > hides_at) {
		wait_for_flip();
		repaint(!queued);
		hide_at(ends);
	}
	rm_tally_queued_locked(bottom, hides_at);
}

void rm_scrub_locked(void)
{
	rm_flip_locked();
	wait_for_flip();
	repaint(!queued);
}

void rm_flip(void)
{
	rm_lock();
	rm_flip_locked();
	rm_unlock();
}

void rm_sync_locked(void)
{
	rm_flip_locked();
	wait_for_flip();
	rm_tally_landed_locked(bottom, true);
}

void rm_sync(void)
{
	rm_lock();
	rm_sync_locked();
	rm_unlock();
}
