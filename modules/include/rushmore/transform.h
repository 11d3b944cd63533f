/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A transform for Darkroom: a module that defines these three functions and ends with
 * DARKROOM_TRANSFORM. Sign it --callable, with a name that begins "tf-".
 *
 * A picture goes through in pieces, so that any size fits. For each, Darkroom asks which
 * part of the input it needs, and then hands over just that part.
 */
#ifndef RUSHMORE_TRANSFORM_H
#define RUSHMORE_TRANSFORM_H

#include <rushmore/darkroom.h>
#include <stdbool.h>
#include <stddef.h>

/* No piece is larger. */
#define DARKROOM_PIECE_PIXELS 1390000

struct darkroom_size {
	int32_t width, height;
};

struct darkroom_rect {
	int32_t x, y, width, height;
};

struct darkroom_work {
	int32_t arguments[DARKROOM_ARGUMENTS];
	struct darkroom_size input, output; /* of the whole pictures */
	struct darkroom_rect wanted; /* of the output */
	struct darkroom_rect needed; /* of the input */
	/* Those two parts, as rows of red, green and blue bytes with no gap. */
	const uint8_t *from;
	uint8_t *to;
};

/* Sets `output`, which starts as `input`. False if the arguments do not suit. */
bool darkroom_measure(struct darkroom_work *work);
/* Sets `needed`, which starts as `wanted`. */
void darkroom_trace(struct darkroom_work *work);
void darkroom_apply(const struct darkroom_work *work);

/* Whether no more than that many arguments were given. */
static inline bool darkroom_takes(const struct darkroom_work *work, int count)
{
	while (count < DARKROOM_ARGUMENTS && !work->arguments[count])
		count++;
	return count == DARKROOM_ARGUMENTS;
}

/* The same file builds into an ordinary program too, for tests and the benchmark. */
#ifndef DARKROOM_IN_A_PROGRAM
#include <rushmore/module.h>

#define DARKROOM_TRANSFORM                                        \
	RM_ENTRY(measure)                                         \
	{                                                         \
		return darkroom_measure((void *)call->words[0]) ? \
			       RUSHMORE_OK :                      \
			       RUSHMORE_E_BAD_ARGUMENT;           \
	}                                                         \
	RM_ENTRY(trace)                                           \
	{                                                         \
		darkroom_trace((void *)call->words[0]);           \
		return RUSHMORE_OK;                               \
	}                                                         \
	RM_ENTRY(apply)                                           \
	{                                                         \
		darkroom_apply((void *)call->words[0]);           \
		return RUSHMORE_OK;                               \
	}
#else
#define DARKROOM_TRANSFORM
#endif

#endif
