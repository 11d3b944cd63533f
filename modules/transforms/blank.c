// SPDX-License-Identifier: BSD-2-Clause
/* Makes a region black. */
#include "region.h"

bool darkroom_measure(struct darkroom_work *work)
{
	return has_region(work) && darkroom_takes(work, 4);
}

void darkroom_trace(struct darkroom_work *work)
{
	work->needed = work->wanted;
}

void darkroom_apply(const struct darkroom_work *work)
{
	const struct darkroom_rect part =
		overlap(region_of(work), work->wanted);

	memcpy(work->to, work->from,
	       3U * work->wanted.width * work->wanted.height);
	for (int32_t y = part.y; y < part.y + part.height; y++)
		memset(work->to + offset_in(work->wanted, part.x, y), 0,
		       3U * part.width);
}

DARKROOM_TRANSFORM
