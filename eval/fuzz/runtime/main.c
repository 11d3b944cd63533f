// SPDX-License-Identifier: BSD-2-Clause
/*
 * libFuzzer's entry points. The first step starts the app. Each of the others
 * is one thread's: its next action, or Linux's answer to the call that it is in.
 */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed);

/* The build gathers the runtime's variables here, and ours. */
extern uint8_t __start_runtime_state[], __stop_runtime_state[];

struct fuzz_step *step;
unsigned int step_number;

void broken(const char *rule)
{
	fprintf(stderr, "a rule is broken: %s\nat step %u, in call %u\n", rule,
		step_number, self->call.form.number);
	abort();
}

static struct thread *choose_thread(void)
{
	const unsigned int first = fuzz_byte(step);

	for (unsigned int i = 0; i < THREADS; i++)
		if (threads[(first + i) % THREADS].exists)
			return &threads[(first + i) % THREADS];
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* memset() would stop at the sanitizer's red zones between the variables. */
	explicit_bzero(__start_runtime_state,
		       __stop_runtime_state - __start_runtime_state);
	thread_start(&threads[0], RM_UPCALL_START);
	size = HAL_MIN(size, FUZZ_MAX_STEPS * FUZZ_STEP_SIZE);

	for (; step_number < size / FUZZ_STEP_SIZE && !input_has_ended;
	     step_number++) {
		uint8_t bytes[FUZZ_STEP_SIZE];
		struct thread *thread;

		for (size_t i = 0; i < FUZZ_STEP_SIZE; i++, data++)
			bytes[i] = *data == MARKER ? 0 : *data;
		step = &(struct fuzz_step){ bytes, 0 };
		thread = choose_thread();
		if (!thread)
			break;
		kernel_begin_step();
		thread_run(thread);
		kernel_end_step(thread);
	}
	return 0;
}

/*
 * Keeps steps whole: it adds one after the first, drops one, or changes one. Now
 * and then it starts afresh, since a fault may need steps that reach nothing new.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed)
{
	const size_t steps = size / FUZZ_STEP_SIZE;
	const int choice = steps ? rand_r(&seed) % 8 : 0;
	uint8_t *end = data + steps * FUZZ_STEP_SIZE;
	uint8_t *at =
		steps ? data + rand_r(&seed) % steps * FUZZ_STEP_SIZE : end;
	uint8_t *next = steps ? at + FUZZ_STEP_SIZE : end;

	if (rand_r(&seed) % 32 == 0) {
		end = data + room / 2 / FUZZ_STEP_SIZE * FUZZ_STEP_SIZE;
		for (at = data; at < end; at++)
			*at = rand_r(&seed) >> 8;
	} else if (choice < 4 && end + FUZZ_STEP_SIZE <= data + room) {
		memmove(next + FUZZ_STEP_SIZE, next, end - next);
		for (size_t i = 0; i < FUZZ_STEP_SIZE; i++)
			next[i] = choice == 3 ? at[i] : rand_r(&seed);
		end += FUZZ_STEP_SIZE;
	} else if (choice == 4 && steps > 1) {
		memmove(at, next, end - next);
		end -= FUZZ_STEP_SIZE;
	} else if (choice == 5) {
		LLVMFuzzerMutate(at, FUZZ_STEP_SIZE, FUZZ_STEP_SIZE);
	} else if (steps) {
		at[rand_r(&seed) % FUZZ_STEP_SIZE] = rand_r(&seed);
	}
	return end - data;
}
