/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An input is a run of steps of FUZZ_STEP_SIZE bytes. Any bytes make a step,
 * and random ones make a step that is right or nearly so.
 */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FUZZ_STEP_SIZE 64
#define FUZZ_MAX_STEPS 64

#define FUZZ_COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Reading goes round to the start, so that it never runs out. */
struct fuzz_step {
	const uint8_t *bytes;
	size_t next;
};

uint8_t fuzz_byte(struct fuzz_step *step);
uint32_t fuzz_word(struct fuzz_step *step);
void fuzz_fill(struct fuzz_step *step, void *out, size_t size);
bool fuzz_one_in(struct fuzz_step *step, unsigned int chances);
#define FUZZ_PICK(step, array) ((array)[fuzz_byte(step) % FUZZ_COUNT(array)])

/* Small, at an edge of some range, or anything. */
uint32_t fuzz_number(struct fuzz_step *step);
/* Seldom anything but `value`. */
uint32_t fuzz_mostly(struct fuzz_step *step, uint32_t value);
/* Half the time, makes a few changes. */
void fuzz_spoil(struct fuzz_step *step, void *bytes, size_t size);

#endif
