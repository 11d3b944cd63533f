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
};

static struct buffer buffers[2];
static unsigned int queued; /* the buffer with the newest picture */
static unsigned int joined_flips;
static struct rm_surface *bottom;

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
}

void rm_flip_locked(void)
{
	unsigned int idle;

	if (!buffers[queued].stale_count)
		return;
	if (joined_flips < MAX_JOINED_FLIPS)
		rm_panel_recall_locked();
	idle = rm_panel_claim_locked();
	joined_flips = idle == queued ? joined_flips + 1 : 0;
	queued = idle;

	/* Linux can stop this thread while it paints, until a grant has ended. */
	repaint(queued);
	while (!rm_panel_queue_locked(queued, bottom)) {
		rm_take_down_ended_locked();
		repaint(queued);
	}
}

void rm_scrub_locked(void)
{
	rm_flip_locked();
	repaint(rm_panel_claim_locked());
}

void rm_flip(void)
{
	rm_lock();
	rm_flip_locked();
	rm_unlock();
}

void rm_sync(void)
{
	rm_lock();
	rm_flip_locked();
	rm_panel_await_locked();
	rm_unlock();
}
