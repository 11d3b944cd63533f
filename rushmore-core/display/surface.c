// SPDX-License-Identifier: BSD-2-Clause
/* Puts surfaces on the panel and takes them off, within a caller's rights. */
#include "surface.h"

#include <sandbox/modules.h>
#include <string.h>

#include "panel.h"

/* No surface is larger, so one that starts farther off cannot be seen. */
#define FARTHEST (RM_CONTENT_MAX_SIDE * RM_MAX_ZOOM)
#define VIEW_FLAGS (RM_VIEW_MIRROR | RM_VIEW_INVERT | RM_VIEW_GREY)

static const struct core_rect panel = { 0, 0, RM_PANEL_WIDTH, RM_PANEL_HEIGHT };

struct core_surface *core_surface(const struct rm_caller *caller,
				  uint32_t number)
{
	if (number >= caller->rights.max_surfaces || number >= RM_MAX_SURFACES)
		return NULL;
	return &core_app(caller->slot)->surfaces[number];
}

bool core_picture_holds(const struct core_picture *picture,
			const struct rm_frame_id *frame)
{
	return picture->bytes && !memcmp(&picture->id, frame, sizeof(*frame));
}

bool core_is_decrypted_locked(const struct core_surface *surface,
			      const struct rm_frame_id *frame)
{
	size_t count =
		(surface->back.size + RM_STRIPE_SIZE - 1) / RM_STRIPE_SIZE;

	return core_picture_holds(&surface->back, frame) && !surface->claims &&
	       !memchr(surface->stripes, CORE_ABSENT, count);
}

static bool suits(const struct rm_view *view,
		  const struct core_picture *picture)
{
	bool windowed = view->window_low || view->window_high;
	unsigned int top = picture->format == RM_FORMAT_GREY16 ? 0xffff : 0xff;

	/* A key image must stay in register with Linux's share; an app draws its own. */
	if (picture->format == RM_FORMAT_PAIRS ||
	    picture->format == CORE_FORMAT_DRAWN)
		return view->zoom == 1 && !view->quarter_turns &&
		       !view->flags && !windowed;
	if (windowed &&
	    (view->window_low >= view->window_high || view->window_high > top))
		return false;
	return view->zoom >= 1 && view->zoom <= RM_MAX_ZOOM &&
	       view->quarter_turns < 4 && !(view->flags & ~VIEW_FLAGS);
}

static struct core_rect visible_part(const struct rm_view *view,
				     const struct core_picture *picture)
{
	bool sideways = view->quarter_turns % 2;
	int32_t width = sideways ? picture->height : picture->width;
	int32_t height = sideways ? picture->width : picture->height;

	if (view->x < -FARTHEST || view->x > FARTHEST || view->y < -FARTHEST ||
	    view->y > FARTHEST)
		return (struct core_rect){ 0 };
	return core_rect_overlap(
		panel, (struct core_rect){ view->x, view->y,
					   view->x + width * view->zoom,
					   view->y + height * view->zoom });
}

static enum rushmore_status
check_view_locked(const struct rm_caller *caller, const struct rm_view *view,
		  const struct core_picture *picture)
{
	const struct rm_rights *rights = &caller->rights;
	struct core_rect area = { rights->x, rights->y,
				  rights->x + rights->width,
				  rights->y + rights->height };
	struct core_rect visible;

	if (picture->format == RM_FORMAT_DATA ||
	    picture->format == RM_FORMAT_FILE)
		return RUSHMORE_E_WRONG_KIND;
	if (!suits(view, picture))
		return RUSHMORE_E_BAD_VIEW;
	visible = visible_part(view, picture);
	if (core_rect_is_empty(visible))
		return RUSHMORE_E_BAD_POSITION;
	if (!core_rect_contains(area, visible))
		return RUSHMORE_E_OUTSIDE_AREA;
	if (core_is_occupied_locked(caller, visible))
		return RUSHMORE_E_OCCUPIED;
	return RUSHMORE_OK;
}

/* The view has been checked against the picture that will be in front. */
static void place_locked(const struct rm_caller *caller,
			 struct core_surface *surface,
			 const struct rm_view *view,
			 const struct core_picture *picture)
{
	bool shown = surface->front.bytes;
	bool restack = !shown || view->z != surface->view.z;

	core_panel_forget_locked(surface);
	if (shown)
		core_damage_locked(surface->visible);
	if (shown && restack)
		core_unstack_locked(surface);
	surface->owner = (uint8_t)caller->slot;
	surface->is_shielded = caller->shielded;
	surface->is_in_front = caller->is_in_front;
	surface->view = *view;
	surface->visible = visible_part(view, picture);
	if (restack)
		core_stack_locked(surface);
	core_damage_locked(surface->visible);
}

/* Swaps the buffers. The old front is kept only for the same content. */
static enum rushmore_status present_locked(const struct rm_caller *caller,
					   struct core_surface *surface,
					   const struct rm_view *view)
{
	struct core_picture next = surface->back;
	enum rushmore_status status = check_view_locked(caller, view, &next);

	if (status)
		return status;
	if (core_has_ended(next.ends))
		return RUSHMORE_E_EXPIRED;
	core_expect_end_locked(next.ends);
	place_locked(caller, surface, view, &next);
	surface->back = surface->front;
	surface->front = next;
	memset(surface->stripes, CORE_ABSENT, sizeof(surface->stripes));
	if (memcmp(surface->back.id.content, next.id.content, RM_DIGEST_SIZE) !=
	    0)
		core_picture_free_locked(caller->slot, &surface->back);
	return RUSHMORE_OK;
}

enum rushmore_status core_make_picture_locked(const struct rm_caller *caller,
					      struct core_surface *surface,
					      struct core_picture made,
					      size_t size, const void *bytes,
					      const struct rm_view *view)
{
	enum rushmore_status status = RUSHMORE_E_BAD_ARGUMENT;

	if (surface->claims)
		return RUSHMORE_E_BUSY;
	core_picture_free_locked(caller->slot, &surface->back);
	memset(surface->stripes, CORE_ABSENT, sizeof(surface->stripes));
	if (!core_picture_alloc_locked(caller->slot, &made, size))
		return RUSHMORE_E_SHARE_FULL;
	surface->back = made;
	if (made.format == CORE_FORMAT_DRAWN ||
	    sb_copy(caller, made.bytes, bytes, size, false))
		status = present_locked(caller, surface, view);
	/* It has no next frame to keep a buffer for. */
	core_picture_free_locked(caller->slot, &surface->back);
	return status;
}

void core_discard_locked(unsigned int slot, struct core_surface *surface)
{
	core_take_down_locked(slot, surface);
	core_picture_free_locked(slot, &surface->back);
	memset(surface, 0, sizeof(*surface));
}

enum rushmore_status rm_display(const struct rm_caller *caller,
				const struct rm_display_args *args)
{
	struct core_surface *surface = core_surface(caller, args->surface);
	enum rushmore_status status = RUSHMORE_E_INCOMPLETE;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	if (args->flags & ~RM_FLIP_LATER)
		return RUSHMORE_E_BAD_ARGUMENT;
	core_lock();
	if (core_is_decrypted_locked(surface, &args->frame))
		status = present_locked(caller, surface, &args->view);
	if (!status && !(args->flags & RM_FLIP_LATER))
		core_flip_locked();
	core_unlock();
	return status;
}

enum rushmore_status rm_arrange(const struct rm_caller *caller,
				const struct rm_arrange_args *args)
{
	struct core_surface *surface = core_surface(caller, args->surface);
	enum rushmore_status status = RUSHMORE_E_NO_SURFACE;

	core_lock();
	if (surface && surface->front.bytes)
		status =
			check_view_locked(caller, &args->view, &surface->front);
	if (!status) {
		place_locked(caller, surface, &args->view, &surface->front);
		core_flip_locked();
	}
	core_unlock();
	return status;
}

static enum rushmore_status remove_locked(unsigned int slot,
					  struct core_surface *surface)
{
	bool shown = surface->front.bytes;

	if (!shown && !surface->back.bytes)
		return RUSHMORE_E_NO_SURFACE;
	if (surface->claims)
		return RUSHMORE_E_BUSY;
	core_discard_locked(slot, surface);
	if (shown)
		core_scrub_locked();
	return RUSHMORE_OK;
}

enum rushmore_status rm_remove(const struct rm_caller *caller, uint32_t number)
{
	struct core_surface *surface = core_surface(caller, number);
	enum rushmore_status status;

	if (!surface)
		return RUSHMORE_E_NO_SURFACE;
	core_lock();
	status = remove_locked(caller->slot, surface);
	core_unlock();
	return status;
}
