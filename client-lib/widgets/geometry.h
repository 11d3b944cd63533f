/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a widget's picture goes. */
#ifndef RUSHMORE__WIDGETS_GEOMETRY_H
#define RUSHMORE__WIDGETS_GEOMETRY_H

#include <rushmore/widget.h>

/* What a layout comes to, for one content. */
struct rushmore__placement {
	struct rushmore_view view;
	struct rushmore_rect picture;
	bool visible;
};

enum rushmore_status
rushmore__widget_place(const struct rushmore_info *info,
		       const struct rushmore_layout *layout,
		       struct rushmore__placement *placement);
/* From the rectangle's corner. A point too far off to subtract is drawn in. */
struct rushmore_point rushmore__widget_offset(struct rushmore_rect rect,
					      struct rushmore_point point);
bool rushmore__widget_contains(struct rushmore_rect rect,
			       struct rushmore_point point);

#endif
