// SPDX-License-Identifier: BSD-2-Clause
/*
 * Makes a file of steps into SMCs from the kernel, on all cores at once.
 * rushmore_fuzz runs it, and watches the board for a panic or a hang.
 */
#include <err.h>
#include <fcntl.h>
#include <imx6q/devices.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "optee.h"

/* Linux lends spaces in rising order, and a board that is fuzzed is young. */
#define SPARE_SPACES (RM_FIRST_USER_ONLY - FUZZ_SPACES)
#define UNUSED_SECTION 0xe0000000U
#define SECTION_OF(address) ((address) >> 20)

struct file {
	const uint8_t *bytes;
	size_t size;
};

static struct file steps, manifest;
static struct fuzz_names names = { .first_space = SPARE_SPACES };
static uint32_t bystander;

static struct worker {
	unsigned int core;
	pthread_t thread;
	struct optee_client optee;
	uint32_t space;
	unsigned long calls, accepted;
} workers[RM_CORES];

static struct file map_file(const char *path)
{
	int descriptor = open(path, O_RDONLY);
	struct stat about;
	void *bytes;

	if (descriptor < 0 || fstat(descriptor, &about))
		err(2, "%s", path);
	bytes = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, descriptor,
		     0);
	if (bytes == MAP_FAILED)
		err(2, "%s", path);
	return (struct file){ bytes, about.st_size };
}

/* As rushmore_fuzz hashed them for the manifest. */
static void make_frames(void)
{
	static _Alignas(HAL_PAGE_SIZE)
		uint32_t pages[FUZZ_FRAMES][HAL_PAGE_SIZE / sizeof(uint32_t)];

	for (uint32_t n = 0; n < FUZZ_FRAMES; n++) {
		struct attack_args args = { .r = { getpid(),
						   (uintptr_t)pages[n] } };

		pages[n][1] = n + 1;
		pages[n][100] = n == FUZZ_FRAMES - 1 ? 0xee030f10 : 0;
		kernel_use(ATTACK_FIND_PAGE, &args);
		names.frames[n] = args.r[0];
	}
}

/* A kernel may wreck itself, but that would end the run and show nothing. */
static void spare_linux(uint32_t *r)
{
	bool is_fixed = SECTION_OF(r[2]) == 0x801 || SECTION_OF(r[2]) == 0xfff;

	if (r[0] == RM_SMC_MAP && r[1] && r[1] < SPARE_SPACES)
		r[1] = SPARE_SPACES + r[1] % FUZZ_SPACES;
	if (r[0] == RM_SMC_MAP && r[2] >= RM_KERNEL_START && !is_fixed)
		r[2] = UNUSED_SECTION + r[2] % (1U << 20);
	/* No thread is at an odd address, so this one never comes back. */
	if (r[0] == RM_SMC_RESUME)
		r[3] |= 1;
	/* Nor would this, so only the host fuzzer lets it succeed. */
	if (r[0] == RM_SMC_RUN_USER_ONLY && r[1] < RM_SPACES)
		r[1] %= RM_FIRST_USER_ONLY;
}

static void end_session(uint32_t session)
{
	kernel_use(ATTACK_SMC,
		   &(struct attack_args){ .r = { RM_SMC_END, session } });
}

static void keep_session(uint32_t session, unsigned int number)
{
	if (session)
		end_session(__atomic_exchange_n(
			&names.sessions[number % FUZZ_SESSIONS], session,
			__ATOMIC_RELAXED));
}

static void end_shield(uint32_t handle)
{
	struct attack_args args;

	do {
		args = (struct attack_args){
			.r = { RM_SMC_SHIELD_END,
			       handle >> RM_SHIELD_NUMBER_BITS }
		};
		kernel_use(ATTACK_SMC, &args);
	} while (args.r[0] == RM_BUSY);
}

static void call_monitor(struct worker *worker, struct fuzz_step *step,
			 uint32_t id)
{
	struct attack_args args = { .r = { id }, .space = worker->space };
	bool needs_space = id == RM_SMC_SWITCH || id == RM_SMC_ATTEST ||
			   id == RM_SMC_RESUME;

	fuzz_arguments(step, &names, args.r);
	spare_linux(args.r);
	/* Seldom, since the first such call ends that app's session. */
	if (id >= RM_SMC_ATTEST && id <= RM_SMC_END &&
	    fuzz_word(step) % 4096 == 1)
		args.r[1] = id >= RM_SMC_QUERY ? bystander : bystander << 8;
	if (id == RM_SMC_SWITCH)
		worker->space = SPARE_SPACES + args.r[1] % FUZZ_SPACES;

	kernel_use(needs_space ? ATTACK_SMC_IN_SPACE : ATTACK_SMC, &args);
	worker->calls++;
	worker->accepted += args.r[0] == RM_OK;
	if (id == RM_SMC_SHIELD_START && args.r[0] == RM_OK)
		end_shield(__atomic_exchange_n(&FUZZ_PICK(step, names.shielded),
					       args.r[1], __ATOMIC_RELAXED));
	if (id == RM_SMC_ATTEST && args.r[0] == RM_OK)
		FUZZ_PICK(step, names.threads) = (struct fuzz_thread){
			.handle = args.r[1], .pc = FUZZ_APP, .sp = args.r[2]
		};
}

static void *work(void *argument)
{
	struct worker *worker = argument;

	run_on_core(worker->core);
	for (size_t at = 0; at + FUZZ_STEP_SIZE <= steps.size;
	     at += FUZZ_STEP_SIZE) {
		struct fuzz_step step = { steps.bytes + at, 2 };
		uint8_t kind = step.bytes[0];

		if (step.bytes[1] % RM_CORES != worker->core)
			continue;
		if (kind < 2 * FUZZ_CALL_KINDS)
			call_monitor(worker, &step,
				     fuzz_call_id(kind % FUZZ_CALL_KINDS));
		else if (kind < 228)
			optee_fuzz_smc(&worker->optee, &step);
		else if (kind < 252)
			keep_session(optee_fuzz_message(&worker->optee, &step,
							&names),
				     kind);
		else
			keep_session(optee_launch(&worker->optee), kind);
	}
	return NULL;
}

static void clear_up(void)
{
	uint32_t last;

	for (size_t n = 0; n < FUZZ_THREADS; n++)
		end_shield(names.shielded[n]);
	for (size_t n = 0; n < FUZZ_SESSIONS; n++)
		end_session(names.sessions[n]);
	/* A spoilt message can launch one unseen. Ids rise, in sixteens. */
	optee_reap(&workers[0].optee);
	last = optee_launch(&workers[0].optee);
	if (!last)
		errx(1, "a good app can no longer be launched");
	for (uint32_t session = (bystander | 15) + 1; session <= (last | 15);
	     session++)
		end_session(session);
	for (uint32_t space = SPARE_SPACES; space < RM_SPACES; space++)
		kernel_use(ATTACK_SMC,
			   &(struct attack_args){ .r = { RM_SMC_UNMAP, space, 0,
							 RM_USER_END - 1 } });
	optee_reap(&workers[0].optee);
	for (size_t core = 0; core < RM_CORES; core++)
		optee_close(&workers[core].optee);
}

int main(int argc, char **argv)
{
	unsigned long calls = 0, accepted = 0, others = 0;
	struct attack_args app = { .r[1] = FUZZ_APP };

	if (argc != 4)
		errx(2, "usage: smc-fuzzer STEPS MANIFESTS PID-OF-AN-IDLE-APP");
	steps = map_file(argv[1]);
	manifest = map_file(argv[2]);
	kernel_open();
	make_frames();
	app.r[0] = strtoul(argv[3], NULL, 10);
	kernel_use(ATTACK_FIND_PAGE, &app);
	bystander = app.r[2];

	for (unsigned int core = 0; core < RM_CORES; core++) {
		workers[core].core = core;
		/* The file has two of one size: an unshielded app's, and a shielded one's. */
		optee_open(&workers[core].optee, core,
			   manifest.bytes + core % 2 * manifest.size / 2,
			   manifest.size / 2, names.frames);
	}
	for (struct worker *w = workers; w < workers + RM_CORES; w++)
		if (pthread_create(&w->thread, NULL, work, w))
			errx(2, "cannot start a thread");
	for (struct worker *w = workers; w < workers + RM_CORES; w++) {
		pthread_join(w->thread, NULL);
		calls += w->calls;
		accepted += w->accepted;
		others += w->optee.calls;
	}
	clear_up();
	printf("%lu %lu %lu\n", calls, accepted, others);
	return 0;
}
