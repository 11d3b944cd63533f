// SPDX-License-Identifier: BSD-2-Clause
/*
 * To WIDTH by HEIGHT, with Keys's cubic (a = -0.5), widened when it shrinks. It goes
 * across and then down, rounding to 8 bits each time, in strips of columns.
 */
#include "region.h"

#define FRACTION_BITS 22
#define HALF (1 << (FRACTION_BITS - 1))
#define MOST_TAPS (DARKROOM_MAX_SIDE + 1)
#define STRIP 256

/* The input pixels that make one of the output. */
struct taps {
	int32_t first, count;
};

static uint8_t across[3 * DARKROOM_PIECE_PIXELS];
static int32_t weights[MOST_TAPS], sums[3 * STRIP];

bool darkroom_measure(struct darkroom_work *work)
{
	work->output = (struct darkroom_size){ work->arguments[0],
					       work->arguments[1] };
	return work->output.width > 0 && work->output.height > 0 &&
	       darkroom_takes(work, 2);
}

static double widening(int32_t input, int32_t output)
{
	return input > output ? (double)input / output : 1;
}

static double centre_of(int32_t pixel, int32_t input, int32_t output)
{
	return (pixel + 0.5) * ((double)input / output);
}

static struct taps taps_of(int32_t pixel, int32_t input, int32_t output)
{
	const double centre = centre_of(pixel, input, output),
		     reach = 2 * widening(input, output);
	const int32_t first = clamp((int32_t)(centre - reach + 0.5), 0, input);

	return (struct taps){
		first, clamp((int32_t)(centre + reach + 0.5), 0, input) - first
	};
}

static struct taps span_of(int32_t start, int32_t count, int32_t input,
			   int32_t output)
{
	const struct taps low = taps_of(start, input, output),
			  high = taps_of(start + count - 1, input, output);

	return (struct taps){ low.first, high.first + high.count - low.first };
}

void darkroom_trace(struct darkroom_work *work)
{
	const struct darkroom_rect *wanted = &work->wanted;
	const struct taps columns =
		span_of(wanted->x, wanted->width, work->input.width,
			work->output.width);
	const struct taps rows =
		span_of(wanted->y, wanted->height, work->input.height,
			work->output.height);

	work->needed = (struct darkroom_rect){ columns.first, rows.first,
					       columns.count, rows.count };
}

static double cubic(double distance)
{
	const double x = distance < 0 ? -distance : distance;

	if (x < 1)
		return (1.5 * x - 2.5) * x * x + 1;
	return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

/* Fills in `weights`. */
static struct taps weigh(int32_t pixel, int32_t input, int32_t output)
{
	const struct taps taps = taps_of(pixel, input, output);
	const double step = 1 / widening(input, output);
	const double start = taps.first - centre_of(pixel, input, output) + 0.5;
	double total = 0;

	for (int32_t i = 0; i < taps.count; i++)
		total += cubic((start + i) * step);
	for (int32_t i = 0; i < taps.count; i++) {
		const double weight = cubic((start + i) * step) / total *
				      (1 << FRACTION_BITS);

		weights[i] = (int32_t)(weight + (weight < 0 ? -0.5 : 0.5));
	}
	return taps;
}

static uint8_t level_of(int32_t sum)
{
	return (uint8_t)clamp(sum >> FRACTION_BITS, 0, 255);
}

/* Makes one column of the strip. */
static void go_across(const struct darkroom_work *work, int32_t x, uint8_t *to,
		      size_t row)
{
	const struct darkroom_rect needed = work->needed;
	const struct taps taps =
		weigh(x, work->input.width, work->output.width);

	for (int32_t y = needed.y; y < needed.y + needed.height;
	     y++, to += row) {
		const uint8_t *from =
			work->from + offset_in(needed, taps.first, y);
		int32_t red = HALF, green = HALF, blue = HALF;

		for (int32_t i = 0; i < taps.count; i++, from += 3) {
			red += from[0] * weights[i];
			green += from[1] * weights[i];
			blue += from[2] * weights[i];
		}
		to[0] = level_of(red);
		to[1] = level_of(green);
		to[2] = level_of(blue);
	}
}

/* Makes one row of it. */
static void go_down(const struct darkroom_work *work, int32_t y,
		    uint8_t *restrict to, size_t row)
{
	const struct taps taps =
		weigh(y, work->input.height, work->output.height);
	const uint8_t *from = across + (taps.first - work->needed.y) * row;

	for (size_t n = 0; n < row; n++)
		sums[n] = HALF;
	for (int32_t i = 0; i < taps.count; i++, from += row)
		for (size_t n = 0; n < row; n++)
			sums[n] += from[n] * weights[i];
	for (size_t n = 0; n < row; n++)
		to[n] = level_of(sums[n]);
}

void darkroom_apply(const struct darkroom_work *work)
{
	const struct darkroom_rect wanted = work->wanted;
	const int32_t widest =
		clamp(DARKROOM_PIECE_PIXELS / work->needed.height, 1, STRIP);
	const int32_t right = wanted.x + wanted.width;

	for (int32_t left = wanted.x; left < right; left += widest) {
		const int32_t width = clamp(right - left, 1, widest);

		for (int32_t x = 0; x < width; x++)
			go_across(work, left + x, across + 3 * x, 3U * width);
		for (int32_t y = wanted.y; y < wanted.y + wanted.height; y++)
			go_down(work, y, work->to + offset_in(wanted, left, y),
				3U * width);
	}
}

DARKROOM_TRANSFORM
