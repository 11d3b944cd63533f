// SPDX-License-Identifier: BSD-2-Clause
/* Puts surfaces on the panel and takes them off, within a caller's rights. */
#include <string.h>

#include "internal.h"

/* No surface is larger, so one that starts farther off cannot be seen. */
#define FARTHEST (RM_CONTENT_MAX_SIDE * RM_MAX_ZOOM)
#define VIEW_FLAGS (RM_VIEW_MIRROR | RM_VIEW_INVERT | RM_VIEW_GREY)

static const struct rm_rect panel = { 0, 0, RM_PANEL_WIDTH, RM_PANEL_HEIGHT };

struct rm_surface *rm_surface(const struct rm_caller *caller, uint32_t number)
{
	if (number >= caller->rights.max_surfaces || number >= RM_MAX_SURFACES)
		return NULL;
	return &rm_app(caller->slot)->surfaces[number];
}

static bool suits(const struct rm_view *view, const struct rm_picture *picture)
{
	bool windowed = view->window_low || view->window_high;
	unsigned int top = picture->format == RM_FORMAT_GREY16 ? 0xffff : 0xff;

	/* A key image must stay in register with the share that Linux draws. */
	if (picture->format == RM_FORMAT_PAIRS)
		return view->zoom == 1 && !view->quarter_turns &&
		       !view->flags && !windowed;
	if (windowed &&
	    (view->window_low >= view->window_high || view->window_high > top))
		return false;
	return view->zoom >= 1 && view->zoom <= RM_MAX_ZOOM &&
	       view->quarter_turns < 4 && !(view->flags & ~VIEW_FLAGS);
}

static struct rm_rect visible_part(const struct rm_view *view,
				   const struct rm_picture *picture)
{
	bool sideways = view->quarter_turns % 2;
	int32_t width = sideways ? picture->height : picture->width;
	int32_t height = sideways ? picture->width : picture->height;

	if (view->x < -FARTHEST || view->x > FARTHEST || view->y < -FARTHEST ||
	    view->y > FARTHEST)
		return (struct rm_rect){ 0 };
	return rm_rect_overlap(
		panel, (struct rm_rect){ view->x, view->y,
					 view->x + width * view->zoom,
					 view->y + height * view->zoom });
}

static enum rushmore_status check_view_locked(const struct rm_caller *caller,
					      const struct rm_view *view,
					      const struct rm_picture *picture)
{
	const struct rm_rights *rights = &caller->rights;
	struct rm_rect area = { rights->x, rights->y, rights->x + rights->width,
				rights->y + rights->height };
	struct rm_rect visible;

	if (picture->format == RM_FORMAT_DATA)
		return RUSHMORE_E_WRONG_KIND;
	if (!suits(view, picture))
		return RUSHMORE_E_BAD_VIEW;
	visible = visible_part(view, picture);
	if (rm_rect_is_empty(visible))
		return RUSHMORE_E_BAD_POSITION;
	if (!rm_rect_contains(area, visible))
		return RUSHMORE_E_OUTSIDE_AREA;
	if (rm_is_occupied_locked(caller->slot, visible))
		return RUSHMORE_E_OCCUPIED;
	return RUSHMORE_OK;
}

/* The view has been checked against the picture that will be in front. */
static void place_locked(unsigned int slot, struct rm_surface *surface,
			 const struct rm_view *view,
			 const struct rm_picture *picture)
{
	bool shown = surface->front.bytes;
	bool restack = !shown || view->z != surface->view.z;

	rm_panel_forget_locked(surface);
	if (shown)
		rm_damage_locked(surface->visible);
	if (shown && restack)
		rm_unstack_locked(surface);
	surface->owner = (uint8_t)slot;
	surface->view = *view;
	surface->visible = visible_part(view, picture);
	if (restack)
		rm_stack_locked(surface);
	rm_damage_locked(surface->visible);
}

/* Swaps the buffers. The old front is kept only for the same content. */
enum rushmore_status rm_present_locked(const struct rm_caller *caller,
				       struct rm_surface *surface,
				       const struct rm_view *view)
{
	struct rm_picture next = surface->back;
	enum rushmore_status status = check_view_locked(caller, view, &next);

	if (status)
		return status;
	if (rm_has_ended(next.ends))
		return RUSHMORE_E_EXPIRED;
	rm_expect_end_locked(next.ends);
	place_locked(caller->slot, surface, view, &next);
	surface->back = surface->front;
	surface->front = next;
	memset(&surface->verified, 0, sizeof(surface->verified));
	if (memcmp(surface->back.id.content, next.id.content, RM_DIGEST_SIZE) !=
	    0)
		rm_picture_free_locked(caller->slot, &surface->back);
	return RUSHMORE_OK;
}

void rm_take_down_locked(unsigned int slot, struct rm_surface *surface)
{
	if (surface->front.bytes) {
		rm_panel_forget_locked(surface);
		rm_damage_locked(surface->visible);
		rm_unstack_locked(surface);
	}
	rm_picture_free_locked(slot, &surface->front);
}

void rm_discard_locked(unsigned int slot, struct rm_surface *surface)
{
	rm_take_down_locked(slot, surface);
	rm_picture_free_locked(slot, &surface->back);
	memset(surface, 0, sizeof(*surface));
}

enum rushmore_status rm_display(const struct rm_caller *caller,
				const struct rm_display_args *args)
{
	struct rm_surface *surface = rm_surface(caller, args->surface);
	enum rushmore_status status = RUSHMORE_E_INCOMPLETE;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	if (args->flags & ~RM_FLIP_LATER)
		return RUSHMORE_E_BAD_ARGUMENT;
	rm_lock();
	if (rm_is_decrypted_locked(surface, &args->frame))
		status = rm_present_locked(caller, surface, &args->view);
	if (!status && !(args->flags & RM_FLIP_LATER))
		rm_flip_locked();
	rm_unlock();
	return status;
}

enum rushmore_status rm_arrange(const struct rm_caller *caller,
				const struct rm_arrange_args *args)
{
	struct rm_surface *surface = rm_surface(caller, args->surface);
	enum rushmore_status status = RUSHMORE_E_NO_SURFACE;

	rm_lock();
	if (surface && surface->front.bytes)
		status =
			check_view_locked(caller, &args->view, &surface->front);
	if (!status) {
		place_locked(caller->slot, surface, &args->view,
			     &surface->front);
		rm_flip_locked();
	}
	rm_unlock();
	return status;
}

static enum rushmore_status remove_locked(unsigned int slot,
					  struct rm_surface *surface)
{
	bool shown = surface->front.bytes;

	if (!shown && !surface->back.bytes)
		return RUSHMORE_E_NO_SURFACE;
	if (rm_is_decrypting_locked(surface))
		return RUSHMORE_E_BUSY;
	rm_discard_locked(slot, surface);
	if (shown)
		rm_scrub_locked();
	return RUSHMORE_OK;
}

enum rushmore_status rm_remove(const struct rm_caller *caller, uint32_t number)
{
	struct rm_surface *surface = rm_surface(caller, number);
	enum rushmore_status status;

	if (!surface)
		return RUSHMORE_E_NO_SURFACE;
	rm_lock();
	status = remove_locked(caller->slot, surface);
	rm_unlock();
	return status;
}

static enum rushmore_status read_data(const struct rm_picture *data,
				      size_t offset, void *out, size_t size)
{
	if (data->format != RM_FORMAT_DATA)
		return RUSHMORE_E_WRONG_KIND;
	if (offset > data->size || size > data->size - offset)
		return RUSHMORE_E_BAD_ARGUMENT;
	memcpy(out, data->bytes + offset, size);
	return RUSHMORE_OK;
}

static void end_by(uint64_t *ends, uint64_t latest)
{
	*ends = *ends ? RM_MIN(*ends, latest) : latest;
}

enum rushmore_status rm_read(const struct rm_caller *caller, uint32_t number,
			     const struct rm_frame_id *frame, size_t offset,
			     void *out, size_t size)
{
	struct rm_surface *surface = rm_surface(caller, number);
	enum rushmore_status status = RUSHMORE_E_INCOMPLETE;

	rm_lock();
	if (surface && rm_is_decrypted_locked(surface, frame))
		status = read_data(&surface->back, offset, out, size);
	if (!status) {
		end_by(caller->read_ends, surface->back.ends);
		end_by(&rm_app(caller->slot)->read_ends, surface->back.ends);
	}
	rm_unlock();
	return status;
}
