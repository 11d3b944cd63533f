/* SPDX-License-Identifier: BSD-2-Clause */
/* All of a transform that changes each pixel alone, but for its change(). */
#ifndef TRANSFORMS_EACH_PIXEL_H
#define TRANSFORMS_EACH_PIXEL_H

#include <arm_neon.h>
#include <rushmore/transform.h>
#include <string.h>

#define GROUP (3 * 16)

static inline uint8x16x3_t change(uint8x16x3_t rgb);

bool darkroom_measure(struct darkroom_work *work)
{
	return darkroom_takes(work, 0);
}

void darkroom_trace(struct darkroom_work *work)
{
	work->needed = work->wanted;
}

void darkroom_apply(const struct darkroom_work *work)
{
	const size_t size = 3U * work->wanted.width * work->wanted.height,
		     rest = size % GROUP;
	const uint8_t *from = work->from;
	uint8_t *to = work->to, last[GROUP] = { 0 };

	for (const uint8_t *end = from + size - rest; from < end;
	     from += GROUP, to += GROUP)
		vst3q_u8(to, change(vld3q_u8(from)));
	memcpy(last, from, rest);
	vst3q_u8(last, change(vld3q_u8(last)));
	memcpy(to, last, rest);
}

#endif
