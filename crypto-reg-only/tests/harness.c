// SPDX-License-Identifier: BSD-2-Clause
/*
 * Plays the monitor, so that the gate's body can run under known keys. Reads a
 * job and the arena from standard input, runs it, and writes back the registers
 * and the arena. gate_harness.py is the other end.
 */
#include <err.h>
#include <gate/siphash.h>
#include <abi/gate.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "plain_tea.h"

#define ARENA 0x20000000
#define ARENA_SIZE 0x5000
#define BODY_COPY 0x21000000
#define BODY_ROOM 0x4000
#define SVC_0 0xef000000
#define JUMP_TO_NEXT_WORD 0xe51ff004 /* ldr pc, [pc, #-4] */

enum routine {
	GATE,
	PLAIN_ENCRYPT,
	PLAIN_DECRYPT,
	SECURE_MAC
};

struct job {
	uint32_t routine;
	uint32_t operation; /* or the direction */
	const uint8_t *in;
	uint32_t size;
	uint8_t *out;
	uint32_t key[4]; /* for the gate, the register share */
	uint8_t key_page[2 * RM_GATE_KEY_SIZE];
};

extern const uint32_t rushmore_gate[];
void harness_enter(uint32_t registers[16], const void *body);
void harness_leave(void);

static void *map(uintptr_t address, size_t size, int protection)
{
	void *at =
		mmap((void *)address, size, protection | PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

	if (at == MAP_FAILED)
		err(1, "mmap");
	return at;
}

/* The body is position-independent, and its one svc is its last word. */
static const void *copy_body(void)
{
	const uint32_t *from = rushmore_gate + RM_GATE_BODY / 4;
	uint32_t *body = map(BODY_COPY, BODY_ROOM, PROT_EXEC);
	uint32_t *to = body;

	while (*from != SVC_0)
		*to++ = *from++;
	*to++ = JUMP_TO_NEXT_WORD;
	*to++ = (uintptr_t)harness_leave;
	__builtin___clear_cache((char *)body, (char *)to);
	return body;
}

static void run_gate(const struct job *job, const void *body,
		     uint32_t registers[16])
{
	memcpy((void *)RM_GATE_KEY_PAGE, job->key_page, sizeof(job->key_page));
	registers[0] = job->operation;
	registers[1] = (uintptr_t)job->in;
	registers[2] = job->size;
	registers[3] = (uintptr_t)job->out;
	memcpy(&registers[8], job->key, sizeof(job->key));
	registers[12] = RM_GATE_KEY_PAGE;
	harness_enter(registers, body);
}

static void run(const struct job *job, const void *body, uint32_t registers[16])
{
	if (job->routine == GATE)
		run_gate(job, body, registers);
	else if (job->routine == PLAIN_ENCRYPT)
		plain_tea_encrypt(job->key, job->in, job->size, job->out);
	else if (job->routine == PLAIN_DECRYPT)
		plain_tea_decrypt(job->key, job->in, job->size, job->out);
	else
		rm_siphash128(job->out, (const uint8_t *)job->key,
			      job->operation, job->in, job->size);
}

int main(void)
{
	void *arena = map(ARENA, ARENA_SIZE, 0);
	const void *body = copy_body();
	struct job job;

	map(RM_GATE_KEY_PAGE, sizeof(job.key_page), 0);
	while (fread(&job, sizeof(job), 1, stdin) &&
	       fread(arena, ARENA_SIZE, 1, stdin)) {
		uint32_t registers[16] = { 0 };

		run(&job, body, registers);
		if (!fwrite(registers, sizeof(registers), 1, stdout) ||
		    !fwrite(arena, ARENA_SIZE, 1, stdout) || fflush(stdout))
			err(1, "write");
	}
	return 0;
}
