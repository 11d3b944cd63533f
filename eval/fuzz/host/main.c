// SPDX-License-Identifier: BSD-2-Clause
/* libFuzzer's entry points. FUZZ_TARGET in the environment names the target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

HAL_REGISTRY_DECLARE(fuzz_targets, struct fuzz_target);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size,
				 const uint8_t *other, size_t other_size,
				 uint8_t *out, size_t room, unsigned int seed);

void (*fuzz_finish)(void);

static const struct fuzz_target *target;

void fuzz_broken(const char *rule)
{
	fprintf(stderr, "a rule is broken: %s\n", rule);
	abort();
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *name = getenv("FUZZ_TARGET");
	const struct fuzz_target *each;

	(void)argc, (void)argv;
	for (each = HAL_REGISTRY_BEGIN(fuzz_targets, struct fuzz_target);
	     each < HAL_REGISTRY_END(fuzz_targets, struct fuzz_target);
	     each++) {
		if (!name)
			printf("%s\t%s\n", each->name, each->about);
		else if (!strcmp(name, each->name))
			target = each;
	}
	if (!target)
		exit(name ? EXIT_FAILURE : EXIT_SUCCESS);

	host_machine_init();
	target->prepare();
	fuzz_save_state();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	for (; size >= FUZZ_STEP_SIZE; size -= FUZZ_STEP_SIZE) {
		struct fuzz_step step = { data, 2 };

		fuzz_core = &fuzz_cores[data[1] % RM_CORES];
		target->step(&step, data[0]);
		fuzz_check_mmu();
		fuzz_check_panel();
		data += FUZZ_STEP_SIZE;
	}
	fuzz_end_everything();
	if (fuzz_finish)
		fuzz_finish();
	fuzz_check_panel_is_wiped();
	fuzz_restore_state();
	return 0;
}

/* Keeps steps whole: it adds one, drops one, or changes the bytes of one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed)
{
	size_t steps = size / FUZZ_STEP_SIZE;
	size_t at = steps ? rand_r(&seed) % steps * FUZZ_STEP_SIZE : 0;
	int choice = steps ? rand_r(&seed) % 8 : 0;
	uint8_t *step = data + at;

	size = steps * FUZZ_STEP_SIZE;
	if (choice <= 2 && size + FUZZ_STEP_SIZE <= room) {
		memmove(step + FUZZ_STEP_SIZE, step, size - at);
		if (choice == 1)
			step += FUZZ_STEP_SIZE;
		for (size_t i = 0; choice != 2 && i < FUZZ_STEP_SIZE; i++)
			step[i] = rand_r(&seed);
		return size + FUZZ_STEP_SIZE;
	}
	if (choice == 3 && steps > 1) {
		memmove(step, step + FUZZ_STEP_SIZE,
			size - at - FUZZ_STEP_SIZE);
		return size - FUZZ_STEP_SIZE;
	}
	/* Most steps read only their first bytes. */
	if (steps && choice % 2)
		step[rand_r(&seed) % 24] = rand_r(&seed);
	else if (steps)
		LLVMFuzzerMutate(step, FUZZ_STEP_SIZE, FUZZ_STEP_SIZE);
	return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size,
				 const uint8_t *other, size_t other_size,
				 uint8_t *out, size_t room, unsigned int seed)
{
	size_t head = rand_r(&seed) % (one_size / FUZZ_STEP_SIZE + 1);
	size_t tail = rand_r(&seed) % (other_size / FUZZ_STEP_SIZE + 1);

	head *= FUZZ_STEP_SIZE;
	tail *= FUZZ_STEP_SIZE;
	if (head + tail > room)
		return 0;
	memcpy(out, one, head);
	memcpy(out + head, other + other_size - tail, tail);
	return head + tail;
}
