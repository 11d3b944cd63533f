// SPDX-License-Identifier: BSD-2-Clause
/* What only a module may do: read sealed data, and show pixels that it has made. */
#include <sandbox/modules.h>

#include "surface.h"

static enum rushmore_status read_locked(const struct rm_caller *caller,
					const struct core_picture *data,
					size_t offset, void *out, size_t size)
{
	struct core_call *call = caller->call_state;
	struct core_app *app = core_app(caller->slot);

	if (data->format != RM_FORMAT_DATA)
		return RUSHMORE_E_WRONG_KIND;
	if (offset > data->size || size > data->size - offset)
		return RUSHMORE_E_BAD_ARGUMENT;
	call->read_ends = HAL_MIN(call->read_ends ?: HAL_NEVER, data->ends);
	app->read_ends = HAL_MIN(app->read_ends ?: HAL_NEVER, data->ends);
	return sb_copy(caller, out, data->bytes + offset, size, true) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_ARGUMENT;
}

enum rushmore_status rm_read(const struct rm_caller *caller, uint32_t number,
			     const struct rm_frame_id *frame, size_t offset,
			     void *out, size_t size)
{
	struct core_surface *surface = core_surface(caller, number);
	enum rushmore_status status = RUSHMORE_E_INCOMPLETE;

	core_lock();
	if (surface && core_is_decrypted_locked(surface, frame))
		status = read_locked(caller, &surface->back, offset, out, size);
	core_unlock();
	return status;
}

enum rushmore_status rm_show_pixels(const struct rm_caller *caller,
				    uint32_t number, const void *rgb,
				    uint16_t width, uint16_t height,
				    const struct rm_view *view)
{
	const uint64_t size = 3ULL * width * height;
	struct core_surface *surface = core_surface(caller, number);
	struct core_picture made = { .format = RM_FORMAT_RGB888,
				     .width = width,
				     .height = height };
	enum rushmore_status status;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	if (!size || size > RM_CONTENT_MAX_FRAME_SIZE ||
	    HAL_MAX(width, height) > RM_CONTENT_MAX_SIDE)
		return RUSHMORE_E_BAD_SIZE;
	core_lock();
	made.ends = ((struct core_call *)caller->call_state)->read_ends ?:
			    core_app(caller->slot)->read_ends		?:
			    HAL_NEVER;
	status = core_make_picture_locked(caller, surface, made, size, rgb,
					  view);
	if (!status)
		core_flip_locked();
	core_unlock();
	return status;
}
