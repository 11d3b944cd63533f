// SPDX-License-Identifier: BSD-2-Clause
/* Left for right. */
#include "reverse.h"

bool darkroom_measure(struct darkroom_work *work)
{
	return darkroom_takes(work, 0);
}

void darkroom_trace(struct darkroom_work *work)
{
	work->needed.x =
		work->input.width - work->wanted.x - work->wanted.width;
}

void darkroom_apply(const struct darkroom_work *work)
{
	const size_t row = 3U * work->wanted.width;

	for (int32_t y = 0; y < work->wanted.height; y++)
		reverse(work->to + y * row, work->from + y * row,
			work->wanted.width);
}

DARKROOM_TRANSFORM
