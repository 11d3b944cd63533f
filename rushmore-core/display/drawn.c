// SPDX-License-Identifier: BSD-2-Clause
/*
 * Surfaces that an app paints. Each is read from the app's pages whenever the
 * overlay needs it, since a copy of our own would double the cost of an update.
 */
#include <abi/shield.h>
#include <hal/memory.h>
#include <hal/simd.h>
#include <string.h>

#include "../services/default.h"
#include "surface.h"
#include "paint.h"

#define PIXEL_SIZE sizeof(uint32_t)

_Static_assert(HAL_PAGE_SIZE <= HAL_SIMD_CHUNK, "a page fits a section");

static void paint_run(uint32_t *to, unsigned int slot, uint32_t from,
		      size_t count)
{
	while (count) {
		const size_t part =
			HAL_MIN(count, (HAL_PAGE_SIZE - from % HAL_PAGE_SIZE) /
					       PIXEL_SIZE);
		uint32_t masks, section = hal_simd_begin();
		const uint32_t *pixels = ch_look_at(slot, from, false, &masks);

		if (pixels)
			hal_simd_from_xrgb(to, pixels, part);
		else
			for (size_t i = 0; i < part; i++)
				to[i] = CORE_BLACK;
		ch_let_go(masks);
		hal_simd_end(section);
		to += part;
		from += part * PIXEL_SIZE;
		count -= part;
	}
}

void core_paint_drawn(uint32_t *overlay, const struct core_surface *surface,
		      struct core_rect rect)
{
	const struct core_picture *picture = &surface->front;
	const int32_t width = rect.right - rect.left;
	/* Whole rows of both follow one another, and so are one run. */
	const int32_t rows =
		width == RM_PANEL_WIDTH && width == picture->width ?
			rect.bottom - rect.top :
			1;

	for (int32_t y = rect.top; y < rect.bottom; y += rows) {
		const uint32_t first = (y - surface->view.y) * picture->width +
				       rect.left - surface->view.x;

		paint_run(overlay + y * RM_PANEL_WIDTH + rect.left,
			  surface->owner, picture->address + first * PIXEL_SIZE,
			  rows * width);
	}
}

static enum rushmore_status check(const struct rm_draw_args *args)
{
	const uint64_t size = (uint64_t)args->width * args->height * PIXEL_SIZE;

	if (!size || args->width > RM_CONTENT_MAX_SIDE ||
	    args->height > RM_CONTENT_MAX_SIDE)
		return RUSHMORE_E_BAD_SIZE;
	if (args->address % PIXEL_SIZE ||
	    args->address + size > RM_SHIELD_PRIVATE_END ||
	    args->damage_count > RM_MAX_DAMAGE)
		return RUSHMORE_E_BAD_ARGUMENT;
	return RUSHMORE_OK;
}

static bool is_update_locked(const struct core_surface *surface,
			     const struct rm_draw_args *args)
{
	return args->damage_count &&
	       surface->front.format == CORE_FORMAT_DRAWN &&
	       surface->front.width == args->width &&
	       surface->front.height == args->height &&
	       !memcmp(&surface->view, &args->view, sizeof(args->view));
}

static void update_locked(struct core_surface *surface,
			  const struct rm_draw_args *args)
{
	surface->front.address = args->address;
	for (size_t i = 0; i < args->damage_count; i++) {
		const struct rm_damage *damage = &args->damage[i];
		const int32_t x = args->view.x + damage->x,
			      y = args->view.y + damage->y;
		const struct core_rect rect = core_rect_overlap(
			surface->visible,
			(struct core_rect){ x, y, x + damage->width,
					    y + damage->height });

		if (!core_rect_is_empty(rect))
			core_damage_locked(rect);
	}
}

enum rushmore_status rm_draw(const struct rm_caller *caller,
			     const struct rm_draw_args *args)
{
	struct core_surface *surface = core_surface(caller, args->surface);
	enum rushmore_status status = !caller->may_draw ?
					      RUSHMORE_E_CANNOT_DRAW :
				      !surface ? RUSHMORE_E_TOO_MANY_SURFACES :
						 check(args);
	const struct core_picture drawn = { .format = CORE_FORMAT_DRAWN,
					    .width = args->width,
					    .height = args->height,
					    .address = args->address,
					    .ends = HAL_NEVER };

	if (status)
		return status;
	core_lock();
	if (is_update_locked(surface, args))
		update_locked(surface, args);
	else
		status = core_make_picture_locked(caller, surface, drawn, 1,
						  NULL, &args->view);
	if (!status)
		core_flip_locked();
	core_unlock();
	return status;
}
