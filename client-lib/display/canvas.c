// SPDX-License-Identifier: BSD-2-Clause
/* Surfaces that show the app's own pixels. */
#include <sys/param.h>

#include "surface.h"

static uint16_t within(int64_t place, uint16_t side)
{
	return (uint16_t)MAX(0, MIN(place, side));
}

/* Past the most that a request holds, the last one grows around the rest. */
static void add_damage(struct rm_draw_args *args, struct rushmore_rect rect)
{
	uint16_t left = within(rect.x, args->width);
	uint16_t top = within(rect.y, args->height);
	uint16_t right = within((int64_t)rect.x + rect.width, args->width);
	uint16_t bottom = within((int64_t)rect.y + rect.height, args->height);

	if (left >= right || top >= bottom)
		return;
	if (args->damage_count == RM_MAX_DAMAGE) {
		const struct rm_damage last =
			args->damage[--args->damage_count];

		left = MIN(left, last.x);
		top = MIN(top, last.y);
		right = MAX(right, last.x + last.width);
		bottom = MAX(bottom, last.y + last.height);
	}
	args->damage[args->damage_count++] =
		(struct rm_damage){ left, top, right - left, bottom - top };
}

enum rushmore_status rushmore__draw_locked(struct rushmore_surface *surface,
					   const struct rushmore_canvas *canvas,
					   const struct rushmore_rect *damage,
					   size_t count)
{
	struct rm_draw_args args = {
		.surface = surface->number,
		.address = (uint32_t)(uintptr_t)canvas->pixels,
		.width = (uint16_t)MIN(canvas->width, UINT16_MAX),
		.height = (uint16_t)MIN(canvas->height, UINT16_MAX),
		.view = surface->view,
	};
	enum rushmore_status status;

	if (!canvas->pixels)
		return RUSHMORE_E_BAD_ARGUMENT;
	for (size_t i = 0; i < count; i++)
		add_damage(&args, damage[i]);
	/* If each was empty, send one that is, since none would mean all. */
	if (count && !args.damage_count)
		args.damage_count = 1;
	status = rushmore__command(surface->rm, RM_DRAW, &args, sizeof(args),
				   NULL);
	if (status || !surface->content)
		return status;

	rushmore__put_content_locked(surface->content);
	rushmore__ring_free(&surface->ring);
	surface->content = NULL;
	surface->playback = (struct rushmore_playback){ 0 };
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_draw(struct rushmore_surface *surface,
				   const struct rushmore_canvas *canvas,
				   const struct rushmore_rect *damage,
				   size_t count)
{
	enum rushmore_status status;

	rushmore__enter(surface->rm);
	status = rushmore__draw_locked(surface, canvas, damage, count);
	rushmore__leave(surface->rm);
	return status;
}
