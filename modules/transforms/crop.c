// SPDX-License-Identifier: BSD-2-Clause
/* Keeps a region. */
#include "region.h"

bool darkroom_measure(struct darkroom_work *work)
{
	work->output = (struct darkroom_size){ region_of(work).width,
					       region_of(work).height };
	return has_region(work) && darkroom_takes(work, 4);
}

void darkroom_trace(struct darkroom_work *work)
{
	work->needed.x += region_of(work).x;
	work->needed.y += region_of(work).y;
}

void darkroom_apply(const struct darkroom_work *work)
{
	memcpy(work->to, work->from,
	       3U * work->wanted.width * work->wanted.height);
}

DARKROOM_TRANSFORM
