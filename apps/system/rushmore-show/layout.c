// SPDX-License-Identifier: BSD-2-Clause
#include "layout.h"

#define GAP 16

static int clamp(int value, int lowest, int highest)
{
	return value < lowest ? lowest : value > highest ? highest : value;
}

/* From one cell to the next, with as much of the gap as fits. */
static int pitch(int cell, int count, int room)
{
	return cell +
	       (count > 1 ? clamp((room - count * cell) / (count - 1), 0, GAP) :
			    0);
}

static struct point largest(const struct options *options,
			    const struct point *sizes)
{
	struct point cell = { 1, 1 };

	for (size_t i = 0; i < options->file_count; i++) {
		struct point size = sizes[i];

		cell.x = size.x > cell.x ? size.x : cell.x;
		cell.y = size.y > cell.y ? size.y : cell.y;
	}
	return cell;
}

void lay_out(const struct options *options, const struct point *sizes,
	     struct point *corners)
{
	int count = clamp((int)options->file_count, 1, MAX_FILES);
	struct point cell = largest(options, sizes);
	int columns = clamp(RUSHMORE_PANEL_WIDTH / cell.x, 1, count);
	int rows = (count + columns - 1) / columns;
	struct point step = { pitch(cell.x, columns, RUSHMORE_PANEL_WIDTH),
			      pitch(cell.y, rows, RUSHMORE_PANEL_HEIGHT) };
	struct point origin = {
		(RUSHMORE_PANEL_WIDTH - cell.x - (columns - 1) * step.x) / 2,
		(RUSHMORE_PANEL_HEIGHT - cell.y - (rows - 1) * step.y) / 2,
	};

	/* Far enough off the panel to be refused, and near enough to add to. */
	if (options->at_count)
		origin = (struct point){
			clamp(options->at[0].x, -(1 << 24), 1 << 24),
			clamp(options->at[0].y, -(1 << 24), 1 << 24)
		};
	for (int i = 0; i < count; i++)
		corners[i] =
			(size_t)i < options->at_count ?
				options->at[i] :
				(struct point){ origin.x + i % columns * step.x,
						origin.y +
							i / columns * step.y };
}
