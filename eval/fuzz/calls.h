/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Steps as monitor calls, alike on the host and on the board. A step's first
 * byte is its kind and its second the core. Kinds below FUZZ_CALL_KINDS are the
 * calls of monitor/table.h; each fuzzer has its own use for the rest.
 */
#ifndef FUZZ_CALLS_H
#define FUZZ_CALLS_H

#include <hal/memory.h>
#include <abi/shield.h>
#include <abi/smc.h>

#include "input.h"

#define FUZZ_CALL_KINDS 96

/* An app of two pages of code, one that is read-only and one of data. */
#define FUZZ_APP 0x10000U
#define FUZZ_APP_PAGES 4
#define FUZZ_APP_DATA (FUZZ_APP + 3 * HAL_PAGE_SIZE)
#define FUZZ_GATE (FUZZ_APP + 0x100)
#define FUZZ_HANDLER(n) (FUZZ_APP + 0x200 + 0x101 * ((n) % 2))
#define FUZZ_STACK 0x7e000000U

#define FUZZ_SPACES 8
/* The last two, which Linux lends last. */
#define FUZZ_USER_ONLY(n) (RM_SPACES - 1U - (n) % 2)
#define FUZZ_FRAMES 8
#define FUZZ_SESSIONS 4
#define FUZZ_THREADS 8

/* What the kernel knows of, and so mostly names. */
struct fuzz_names {
	uint32_t first_space;
	/* The app's pages come first. */
	uint32_t frames[FUZZ_FRAMES];
	uint32_t sessions[FUZZ_SESSIONS];
	struct fuzz_thread {
		uint32_t handle, pc, cpsr, sp, lr, tls;
	} threads[FUZZ_THREADS];
	uint32_t shielded[FUZZ_THREADS]; /* handles */
};

uint32_t fuzz_address(struct fuzz_step *step);
uint32_t fuzz_shared_address(struct fuzz_step *step);
uint32_t fuzz_frame(struct fuzz_step *step, const struct fuzz_names *names);
/* Any call of the table, but some more often. */
uint32_t fuzz_call_id(uint8_t kind);
/* Sets r1 to r7 for the call in r0. */
void fuzz_arguments(struct fuzz_step *step, const struct fuzz_names *names,
		    uint32_t r[8]);

#endif
