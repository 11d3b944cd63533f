// SPDX-License-Identifier: BSD-2-Clause
#include <stdlib.h>

#include "frame.h"
#include "player.h"
#include "surface.h"

/* The numbers in use. They belong to the session, which connections share. */
static _Atomic uint32_t numbers;

_Static_assert(RM_MAX_SURFACES == 32, "a bit for each");

static bool take_number(uint32_t *number)
{
	for (*number = 0; *number < RM_MAX_SURFACES; ++*number)
		if (!(atomic_fetch_or(&numbers, 1U << *number) >> *number & 1))
			return true;
	return false;
}

/* Refuses only what the wire cannot carry; the secure world judges the rest. */
static bool encode_view(struct rm_view *wire, const struct rushmore_view *view)
{
	*wire = (struct rm_view){
		.x = view->x,
		.y = view->y,
		.z = view->z,
		.window_low = (uint16_t)view->window_low,
		.window_high = (uint16_t)view->window_high,
		.zoom = view->zoom ? (uint8_t)view->zoom : 1,
		.quarter_turns = (uint8_t)(view->rotation / 90),
		.flags = (view->mirror ? RM_VIEW_MIRROR : 0) |
			 (view->invert ? RM_VIEW_INVERT : 0) |
			 (view->grey ? RM_VIEW_GREY : 0),
	};
	return view->window_low <= UINT16_MAX &&
	       view->window_high <= UINT16_MAX && view->zoom <= UINT8_MAX &&
	       view->rotation == wire->quarter_turns * 90U;
}

enum rushmore_status
rushmore__show_frame_locked(struct rushmore_surface *surface, uint32_t frame,
			    uint32_t flags)
{
	struct rm_display_args args = { .surface = surface->number,
					.frame.number = frame,
					.view = surface->view,
					.flags = flags };
	enum rushmore_status status =
		surface->content ?
			rushmore__send_frame_locked(surface->content,
						    &surface->ring, &args) :
			RUSHMORE_E_WRONG_KIND;

	if (!status)
		surface->playback.frame = frame;
	return status;
}

static enum rushmore_status replace_locked(struct rushmore_surface *surface,
					   struct rushmore_content *content,
					   const struct rushmore_view *view)
{
	struct rm_display_args args = { .surface = surface->number,
					.view = surface->view };
	struct rushmore__ring ring = { 0 };
	enum rushmore_status status;

	if (view && !encode_view(&args.view, view))
		return RUSHMORE_E_BAD_VIEW;
	status = rushmore__send_frame_locked(content, &ring, &args);
	/* A still needs no shared memory once it is up. */
	if (status || content->header.frame_count == 1)
		rushmore__ring_free(&ring);
	if (status)
		return status;

	content->references++;
	if (surface->content)
		rushmore__put_content_locked(surface->content);
	rushmore__ring_free(&surface->ring);
	surface->content = content;
	surface->ring = ring;
	surface->view = args.view;
	surface->playback = (struct rushmore_playback){ 0 };
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_replace(struct rushmore_surface *surface,
				      struct rushmore_content *content,
				      const struct rushmore_view *view)
{
	enum rushmore_status status;

	if (content->rm != surface->rm)
		return RUSHMORE_E_BAD_ARGUMENT;
	rushmore__enter(surface->rm);
	status = replace_locked(surface, content, view);
	rushmore__leave(surface->rm);
	return status;
}

static struct rushmore_view centred(unsigned int width, unsigned int height)
{
	return (struct rushmore_view){
		.x = (RUSHMORE_PANEL_WIDTH - (int)width) / 2,
		.y = (RUSHMORE_PANEL_HEIGHT - (int)height) / 2,
	};
}

/* It shows the content, or else the canvas. */
static enum rushmore_status show(struct rushmore *rm,
				 struct rushmore_content *content,
				 const struct rushmore_canvas *canvas,
				 const struct rushmore_view *view,
				 struct rushmore_surface **surface)
{
	struct rushmore_surface *made = calloc(1, sizeof(*made));
	enum rushmore_status status = RUSHMORE_E_BAD_VIEW;

	*surface = NULL;
	if (!made)
		return RUSHMORE_E_NO_MEMORY;
	if (!take_number(&made->number)) {
		free(made);
		return RUSHMORE_E_TOO_MANY_SURFACES;
	}
	rushmore__enter(rm);
	made->rm = rm;
	made->next = rm->surfaces;
	rm->surfaces = made;
	if (content)
		status = replace_locked(made, content, view);
	else if (encode_view(&made->view, view))
		status = rushmore__draw_locked(made, canvas, NULL, 0);
	rushmore__leave(rm);

	if (status)
		rushmore_remove(made);
	else
		*surface = made;
	return status;
}

enum rushmore_status rushmore_show(struct rushmore_content *content,
				   const struct rushmore_view *view,
				   struct rushmore_surface **surface)
{
	struct rushmore_view middle =
		centred(content->info.width, content->info.height);

	return show(content->rm, content, NULL, view ? view : &middle, surface);
}

enum rushmore_status rushmore_show_canvas(struct rushmore *rm,
					  const struct rushmore_canvas *canvas,
					  const struct rushmore_view *view,
					  struct rushmore_surface **surface)
{
	struct rushmore_view middle = centred(canvas->width, canvas->height);

	return show(rm, NULL, canvas, view ? view : &middle, surface);
}

/* The secure world takes a surface away only when its grant ends. */
static bool has_expired(const struct rushmore_surface *surface,
			enum rushmore_status status)
{
	return status == RUSHMORE_E_NO_SURFACE && surface->content &&
	       (surface->content->url || surface->content->expires);
}

static enum rushmore_status arrange_locked(struct rushmore_surface *surface,
					   const struct rm_view *view)
{
	struct rm_arrange_args args = { surface->number, *view };
	enum rushmore_status status = rushmore__command(
		surface->rm, RM_ARRANGE, &args, sizeof(args), NULL);

	if (!status)
		surface->view = *view;
	return has_expired(surface, status) ? RUSHMORE_E_EXPIRED : status;
}

enum rushmore_status rushmore_set_view(struct rushmore_surface *surface,
				       const struct rushmore_view *view)
{
	enum rushmore_status status;
	struct rm_view wire;

	if (!encode_view(&wire, view))
		return RUSHMORE_E_BAD_VIEW;
	rushmore__enter(surface->rm);
	status = arrange_locked(surface, &wire);
	rushmore__leave(surface->rm);
	return status;
}

enum rushmore_status rushmore_move(struct rushmore_surface *surface, int x,
				   int y)
{
	enum rushmore_status status;
	struct rm_view view;

	rushmore__enter(surface->rm);
	view = surface->view;
	view.x = x;
	view.y = y;
	status = arrange_locked(surface, &view);
	rushmore__leave(surface->rm);
	return status;
}

enum rushmore_status rushmore_seek(struct rushmore_surface *surface,
				   unsigned int frame)
{
	enum rushmore_status status;

	rushmore__enter(surface->rm);
	status = rushmore__show_frame_locked(surface, frame, 0);
	if (!status && surface->playback.playing)
		rushmore__reschedule_locked(surface);
	rushmore__leave(surface->rm);
	return status;
}

enum rushmore_status rushmore_prefetch(struct rushmore_surface *surface,
				       unsigned int frame)
{
	enum rushmore_status status;
	struct rushmore__slot *slot;

	rushmore__enter(surface->rm);
	status = surface->content ?
			 rushmore__ring_load(&surface->ring, surface->content,
					     frame, &slot) :
			 RUSHMORE_E_WRONG_KIND;
	rushmore__leave(surface->rm);
	return status;
}

static void unlink_locked(struct rushmore_surface *surface)
{
	struct rushmore_surface **link = &surface->rm->surfaces;

	while (*link != surface)
		link = &(*link)->next;
	*link = surface->next;
}

enum rushmore_status rushmore_remove(struct rushmore_surface *surface)
{
	enum rushmore_status status;

	if (!surface)
		return RUSHMORE_OK;
	rushmore__enter(surface->rm);
	unlink_locked(surface);
	status = rushmore__command(surface->rm, RM_REMOVE, &surface->number,
				   sizeof(surface->number), NULL);
	if (has_expired(surface, status))
		status = RUSHMORE_OK;
	if (surface->content)
		rushmore__put_content_locked(surface->content);
	rushmore__leave(surface->rm);

	rushmore__ring_free(&surface->ring);
	atomic_fetch_and(&numbers, ~(1U << surface->number));
	free(surface);
	return status;
}
