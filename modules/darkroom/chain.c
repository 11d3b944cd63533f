// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs the transforms. For a part of the result it asks each, last first, what it needs.
 * If all of that fits it runs them, and if not it halves the part.
 */
#include <string.h>

#include "darkroom.h"

/* All that a transform can reach. */
struct lent {
	uint8_t pieces[2][3 * DARKROOM_PIECE_PIXELS];
	struct darkroom_work work;
};

#define LENT ((struct lent *)RM_MODULE_LENT)

_Static_assert(sizeof(struct lent) <= 8 << 20,
	       "modules/build.mk lends this much");

/* Where the parts of a block come together. */
static uint8_t canvas[3 * BLOCK_SIDE * BLOCK_SIDE];
static size_t canvas_used, pieces_used[2];

static size_t size_of(struct darkroom_rect rect)
{
	return 3U * rect.width * rect.height;
}

static bool fail_at(struct job *job, uint32_t step,
		    enum darkroom_problem problem, enum rushmore_status cause)
{
	job->outcome.step = step + 1;
	return fail(job, problem, cause);
}

static enum rushmore_status ask(const struct job *job, uint32_t step,
				const char *entry, struct darkroom_rect wanted,
				struct darkroom_rect needed)
{
	const struct darkroom_order *order = &job->request.chain[step];
	const uint32_t words[4] = { (uint32_t)&LENT->work };
	uint32_t value;

	LENT->work = (struct darkroom_work){ .input = job->sizes[step],
					     .output = job->sizes[step + 1],
					     .wanted = wanted,
					     .needed = needed,
					     .from = LENT->pieces[step % 2],
					     .to = LENT->pieces[!(step % 2)] };
	memcpy(LENT->work.arguments, order->arguments,
	       sizeof(order->arguments));
	return rm_module_call(order->transform, entry, words, &value);
}

bool measure_chain(struct job *job)
{
	static const struct darkroom_rect none;
	struct darkroom_size *sizes = job->sizes;

	sizes[0] = (struct darkroom_size){ (int32_t)job->source.header.width,
					   (int32_t)job->source.header.height };
	for (uint32_t step = 0; step < job->request.step_count; step++) {
		enum rushmore_status status;

		sizes[step + 1] = sizes[step];
		status = ask(job, step, "measure", none, none);
		sizes[step + 1] = LENT->work.output;
		if (status == RUSHMORE_E_BAD_ARGUMENT)
			return fail_at(job, step, DARKROOM_BAD_ARGUMENTS, 0);
		if (status)
			return fail_at(job, step, DARKROOM_TRANSFORM_FAILED,
				       status);
		if (!is_allowed(sizes[step + 1].width, sizes[step + 1].height))
			return fail_at(job, step, DARKROOM_TOO_LARGE, 0);
	}
	return true;
}

static bool is_within(struct darkroom_rect rect, struct darkroom_size size)
{
	return MIN(rect.x, rect.y) >= 0 && MIN(rect.width, rect.height) > 0 &&
	       rect.width <= size.width - rect.x &&
	       rect.height <= size.height - rect.y;
}

/* The last of `rects` is given. This fills in the others, for as long as they fit. */
static bool trace(struct job *job, struct darkroom_rect *rects, bool *fits)
{
	*fits = true;
	for (uint32_t step = job->request.step_count; *fits && step--;) {
		const enum rushmore_status status = ask(
			job, step, "trace", rects[step + 1], rects[step + 1]);

		rects[step] = LENT->work.needed;
		if (status || !is_within(rects[step], job->sizes[step]))
			return fail_at(job, step, DARKROOM_TRANSFORM_FAILED,
				       status ?: RUSHMORE_E_BAD_ARGUMENT);
		*fits = size_of(rects[step]) <= sizeof(*LENT->pieces);
	}
	return true;
}

static const uint8_t *apply(struct job *job, const struct darkroom_rect *rects)
{
	const uint32_t count = job->request.step_count;

	for (uint32_t i = 0; i <= count; i++)
		pieces_used[i % 2] = MAX(pieces_used[i % 2], size_of(rects[i]));
	if (!read_pixels(job, rects[0], LENT->pieces[0]))
		return NULL;
	for (uint32_t step = 0; step < count; step++) {
		const enum rushmore_status status =
			ask(job, step, "apply", rects[step + 1], rects[step]);

		if (status) {
			fail_at(job, step, DARKROOM_TRANSFORM_FAILED, status);
			return NULL;
		}
	}
	return LENT->pieces[count % 2];
}

/* The longer side. The first half takes the whole's place. */
static struct darkroom_rect halve(struct darkroom_rect *part)
{
	struct darkroom_rect second = *part;

	if (part->width > part->height) {
		part->width /= 2;
		second.x += part->width;
		second.width -= part->width;
	} else {
		part->height /= 2;
		second.y += part->height;
		second.height -= part->height;
	}
	return second;
}

const uint8_t *render(struct job *job, struct darkroom_rect block)
{
	/* Each halving leaves one more waiting, and a side is halved 11 times at most. */
	struct darkroom_rect rects[DARKROOM_MAX_CHAIN + 1],
		waiting[24] = { block };

	for (size_t count = 1; count;) {
		struct darkroom_rect *part = &waiting[count - 1];
		const uint8_t *pixels;
		bool fits;

		rects[job->request.step_count] = *part;
		if (!trace(job, rects, &fits))
			return NULL;
		if (!fits && part->width * part->height == 1) {
			fail(job, DARKROOM_SHRINKS_TOO_MUCH, 0);
			return NULL;
		}
		if (!fits) {
			waiting[count++] = halve(part);
			continue;
		}
		pixels = apply(job, rects);
		if (!pixels || size_of(*part) == size_of(block))
			return pixels;
		canvas_used = MAX(canvas_used, size_of(block));
		copy_pixels(canvas, block, pixels, *part);
		count--;
	}
	return canvas;
}

/* So that the next job's transforms, which may be another client's, find nothing. */
void end_chain(const struct job *job)
{
	for (uint32_t step = 0; step < job->request.step_count; step++)
		rm_module_unregister(job->request.chain[step].transform);
	for (int i = 0; i < 2; i++) {
		rm_wipe(LENT->pieces[i], pieces_used[i]);
		pieces_used[i] = 0;
	}
	rm_wipe(&LENT->work, sizeof(LENT->work));
	rm_wipe(canvas, canvas_used);
	canvas_used = 0;
}
