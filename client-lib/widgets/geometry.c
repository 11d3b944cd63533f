// SPDX-License-Identifier: BSD-2-Clause
/* From a layout to the panel, and from the panel back to an image's pixels. */
#include "widget.h"

#define MAX_ZOOM 16
#define FAR RUSHMORE_MAX_COORDINATE

static int clamp(int value, int lowest, int highest)
{
	return value < lowest ? lowest : value > highest ? highest : value;
}

static bool within(int value, int lowest, int highest)
{
	return value >= lowest && value <= highest;
}

static int divide_down(int value, int divisor)
{
	return value / divisor - (value % divisor < 0);
}

static bool is_in_range(const struct rushmore_layout *layout)
{
	const struct rushmore_rect *box = &layout->box;

	return within(box->x, -FAR, FAR) && within(box->y, -FAR, FAR) &&
	       within(box->width, 0, FAR) && within(box->height, 0, FAR) &&
	       within(layout->view.x, -FAR, FAR) &&
	       within(layout->view.y, -FAR, FAR);
}

static bool encloses(struct rushmore_rect outer, struct rushmore_rect inner)
{
	return within(inner.x - outer.x, 0, outer.width - inner.width) &&
	       within(inner.y - outer.y, 0, outer.height - inner.height);
}

static bool is_on_panel(struct rushmore_rect rect)
{
	return within(rect.x, 1 - rect.width, RUSHMORE_PANEL_WIDTH - 1) &&
	       within(rect.y, 1 - rect.height, RUSHMORE_PANEL_HEIGHT - 1);
}

static struct rushmore_rect picture_at(const struct rushmore_info *info,
				       const struct rushmore_layout *layout,
				       unsigned int zoom)
{
	const struct rushmore_rect *box = &layout->box;
	bool sideways = layout->view.rotation % 180;
	int width = (int)((sideways ? info->height : info->width) * zoom);
	int height = (int)((sideways ? info->width : info->height) * zoom);

	return (struct rushmore_rect){
		box->x + layout->view.x + divide_down(box->width - width, 2),
		box->y + layout->view.y + divide_down(box->height - height, 2),
		width, height
	};
}

static unsigned int choose_zoom(const struct rushmore_info *info,
				const struct rushmore_layout *layout)
{
	unsigned int zoom = info->format == RUSHMORE_VISUAL ? 1 : MAX_ZOOM;

	if (layout->view.zoom)
		return layout->view.zoom;
	while (zoom > 1 &&
	       !encloses(layout->box, picture_at(info, layout, zoom)))
		zoom--;
	return zoom;
}

enum rushmore_status
rushmore__widget_place(const struct rushmore_info *info,
		       const struct rushmore_layout *layout,
		       struct rushmore__placement *placement)
{
	struct rushmore_view view = layout->view;
	bool wanted =
		!layout->hidden && layout->box.width && layout->box.height;
	struct rushmore_rect picture;

	if (!is_in_range(layout))
		return RUSHMORE_E_BAD_ARGUMENT;
	if (view.zoom > MAX_ZOOM || view.rotation % 90 || view.rotation >= 360)
		return RUSHMORE_E_BAD_VIEW;
	view.zoom = choose_zoom(info, layout);
	picture = picture_at(info, layout, view.zoom);
	if (wanted && !layout->overflow && !encloses(layout->box, picture))
		return RUSHMORE_E_BAD_VIEW;

	view.x = picture.x;
	view.y = picture.y;
	*placement =
		(struct rushmore__placement){ view, picture,
					      wanted && is_on_panel(picture) };
	return RUSHMORE_OK;
}

struct rushmore_point rushmore__widget_offset(struct rushmore_rect rect,
					      struct rushmore_point point)
{
	return (struct rushmore_point){
		clamp(point.x, -4 * FAR, 4 * FAR) - rect.x,
		clamp(point.y, -4 * FAR, 4 * FAR) - rect.y,
	};
}

bool rushmore__widget_contains(struct rushmore_rect rect,
			       struct rushmore_point point)
{
	struct rushmore_point offset = rushmore__widget_offset(rect, point);

	return within(offset.x, 0, rect.width - 1) &&
	       within(offset.y, 0, rect.height - 1);
}

static struct rushmore_point turn_back(const struct rushmore_info *info,
				       unsigned int rotation, int x, int y)
{
	int right = (int)info->width - 1, bottom = (int)info->height - 1;

	switch (rotation) {
	case 90:
		return (struct rushmore_point){ y, bottom - x };
	case 180:
		return (struct rushmore_point){ right - x, bottom - y };
	case 270:
		return (struct rushmore_point){ right - y, x };
	default:
		return (struct rushmore_point){ x, y };
	}
}

bool rushmore_widget_to_image(const struct rushmore_widget *widget,
			      struct rushmore_point panel,
			      struct rushmore_point *pixel)
{
	const struct rushmore_info *info = rushmore_get_info(widget->content);
	const struct rushmore_view *view = &widget->placement.view;
	struct rushmore_rect picture = widget->placement.picture;
	struct rushmore_point offset = rushmore__widget_offset(picture, panel);

	*pixel = turn_back(info, view->rotation,
			   divide_down(offset.x, (int)view->zoom),
			   divide_down(offset.y, (int)view->zoom));
	if (view->mirror)
		pixel->x = (int)info->width - 1 - pixel->x;
	return rushmore__widget_contains(picture, panel);
}

struct rushmore_rect
rushmore_widget_get_picture(const struct rushmore_widget *widget)
{
	return widget->placement.picture;
}
