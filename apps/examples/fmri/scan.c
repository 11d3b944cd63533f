// SPDX-License-Identifier: BSD-2-Clause
#include "scan.h"

#include <rushmore/service.h>
#include <sys/param.h>

#include "../../ui/controls.h"

#define MAX_ZOOM 16

static unsigned int frame_of(const struct scan *scan, struct setting setting)
{
	return (unsigned int)(setting.volume * scan->slices + setting.slice);
}

static struct rushmore_view view_of(const struct scan *scan,
				    struct setting setting)
{
	int low = setting.level - setting.width / 2;
	int high = low + setting.width;

	low = clamp(low, 0, scan->white - 1);
	return (struct rushmore_view){
		.x = scan->picture.x,
		.y = scan->picture.y,
		.zoom = scan->picture.width /
			rushmore_get_info(scan->content)->width,
		.invert = setting.invert,
		.window_low = low,
		.window_high = clamp(high, low + 1, scan->white),
	};
}

/* At the largest whole zoom, since the secure world does not resample. */
static struct box fit(int width, int height)
{
	int zoom = MIN(MIN(VIEWPORT.width / width, VIEWPORT.height / height),
		       MAX_ZOOM);

	return (struct box){ VIEWPORT.x + (VIEWPORT.width - width * zoom) / 2,
			     VIEWPORT.y + (VIEWPORT.height - height * zoom) / 2,
			     width * zoom, height * zoom };
}

static void describe(struct scan *scan, const struct rushmore_info *info)
{
	int low = (int)info->window_low;
	int width;

	scan->slices = (int)info->slice_count;
	scan->volumes = (int)(info->frame_count / info->slice_count);
	scan->white = info->format == RUSHMORE_GREY16 ? UINT16_MAX : UINT8_MAX;
	scan->picture = fit((int)info->width, (int)info->height);
	width = info->window_high ? (int)info->window_high - low : scan->white;
	scan->initial = (struct setting){ .slice = scan->slices / 2,
					  .width = width,
					  .level = low + width / 2 };
}

enum rushmore_status scan_open(struct scan *scan, struct rushmore *rm,
			       const char *url, const char *item)
{
	enum rushmore_status status =
		rushmore_fetch(rm, url, item, &scan->content);
	struct rushmore_view view;

	if (status)
		return status;
	describe(scan, rushmore_get_info(scan->content));
	if (!scan->picture.width)
		return RUSHMORE_E_OUTSIDE_AREA;
	view = view_of(scan, scan->initial);
	scan->shown = scan->initial;
	scan->shown.slice = 0;
	if ((status = rushmore_show(scan->content, &view, &scan->surface)) ||
	    (status = scan_show(scan, scan->initial)) ||
	    (status = rushmore_sync(rm)))
		return status;
	return rushmore_send_receipt(scan->content);
}

enum rushmore_status scan_show(struct scan *scan, struct setting setting)
{
	struct rushmore_view view = view_of(scan, setting);
	enum rushmore_status status = RUSHMORE_OK;
	struct setting was = scan->shown;

	if (frame_of(scan, setting) != frame_of(scan, was))
		status = rushmore_seek(scan->surface, frame_of(scan, setting));
	if (!status &&
	    (setting.width != was.width || setting.level != was.level ||
	     setting.invert != was.invert))
		status = rushmore_set_view(scan->surface, &view);
	scan->shown = setting;
	return status;
}

void scan_close(struct scan *scan)
{
	rushmore_remove(scan->surface);
	rushmore_close(scan->content);
	*scan = (struct scan){ 0 };
}
