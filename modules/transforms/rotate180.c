// SPDX-License-Identifier: BSD-2-Clause
/* Half a turn. */
#include "reverse.h"

bool darkroom_measure(struct darkroom_work *work)
{
	return darkroom_takes(work, 0);
}

void darkroom_trace(struct darkroom_work *work)
{
	work->needed.x =
		work->input.width - work->wanted.x - work->wanted.width;
	work->needed.y =
		work->input.height - work->wanted.y - work->wanted.height;
}

void darkroom_apply(const struct darkroom_work *work)
{
	reverse(work->to, work->from,
		(size_t)work->wanted.width * work->wanted.height);
}

DARKROOM_TRANSFORM
