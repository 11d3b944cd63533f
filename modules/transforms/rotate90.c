// SPDX-License-Identifier: BSD-2-Clause
/* A quarter turn, clockwise. */
#include <arm_neon.h>
#include <rushmore/transform.h>
#include <string.h>

#define SIDE 8

bool darkroom_measure(struct darkroom_work *work)
{
	work->output =
		(struct darkroom_size){ work->input.height, work->input.width };
	return darkroom_takes(work, 0);
}

void darkroom_trace(struct darkroom_work *work)
{
	const struct darkroom_rect *wanted = &work->wanted;

	work->needed = (struct darkroom_rect){ wanted->y,
					       work->input.height - wanted->x -
						       wanted->width,
					       wanted->height, wanted->width };
}

/* Interleaving the two halves three times over exchanges rows and columns. */
static inline void transpose(uint8x8x3_t rows[SIDE], int colour)
{
#pragma GCC unroll 3
	for (int round = 0; round < 3; round++) {
		uint8x8x2_t pairs[SIDE / 2];

#pragma GCC unroll 4
		for (int i = 0; i < SIDE / 2; i++)
			pairs[i] = vzip_u8(rows[i].val[colour],
					   rows[i + SIDE / 2].val[colour]);
#pragma GCC unroll 8
		for (int i = 0; i < SIDE; i++)
			rows[i].val[colour] = pairs[i / 2].val[i % 2];
	}
}

/* `from` is the square's bottom left pixel. */
static void turn_square(uint8_t *to, ptrdiff_t to_row, const uint8_t *from,
			ptrdiff_t from_row)
{
	uint8x8x3_t rows[SIDE];

#pragma GCC unroll 8
	for (int i = 0; i < SIDE; i++)
		rows[i] = vld3_u8(from - i * from_row);
	transpose(rows, 0);
	transpose(rows, 1);
	transpose(rows, 2);
#pragma GCC unroll 8
	for (int i = 0; i < SIDE; i++)
		vst3_u8(to + i * to_row, rows[i]);
}

void darkroom_apply(const struct darkroom_work *work)
{
	const int32_t width = work->wanted.width, height = work->wanted.height;
	const int32_t whole_width = width - width % SIDE,
		      whole_height = height - height % SIDE;
	const ptrdiff_t to_row = 3 * width, from_row = 3 * height;
	const uint8_t *corner = work->from + (width - 1) * from_row;

	for (int32_t y = 0; y < whole_height; y += SIDE)
		for (int32_t x = 0; x < whole_width; x += SIDE)
			turn_square(work->to + y * to_row + 3 * x, to_row,
				    corner - x * from_row + 3 * y, from_row);
	for (int32_t y = 0; y < height; y++)
		for (int32_t x = y < whole_height ? whole_width : 0; x < width;
		     x++)
			memcpy(work->to + y * to_row + 3 * x,
			       corner - x * from_row + 3 * y, 3);
}

DARKROOM_TRANSFORM
