/* SPDX-License-Identifier: BSD-2-Clause */
/* What the monitor keeps for each core. entry.S includes this. */
#ifndef MON_CORE_H
#define MON_CORE_H

/* A core's block is its stack, and above that struct mon_core. */
#define MON_BLOCK_SHIFT 13
#define MON_STACK_SIZE ((1 << MON_BLOCK_SHIFT) - 384)

#define MON_OWNER_SIP 2
#define MON_OWNER_STANDARD 4

#ifndef __ASSEMBLER__
#include <hal/user.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PSR_MODE 0x1fU
#define PSR_USER 0x10U
#define PSR_IRQ 0x12U
#define PSR_SVC 0x13U
#define PSR_ABORT 0x17U
#define PSR_UNDEFINED 0x1bU
#define PSR_THUMB (1U << 5)
#define PSR_NO_IRQ (1U << 7)
#define PSR_NO_ABORT (1U << 8)

/*
 * An attested thread runs with asynchronous aborts masked, so nothing can come
 * between an exception and the SMC at its guarded vector.
 */
#define PSR_ATTESTED (PSR_USER | PSR_NO_ABORT)

/* sp and lr are user mode's. */
struct mon_regs {
	uint32_t r[13];
	uint32_t sp, lr, pc, cpsr;
};

struct mon_core {
	/* The normal world's at the SMC, and what it gets back. */
	struct mon_regs regs;
	/* Set from the return to an attested thread until the next exception. */
	struct mon_thread *thread;
	bool in_gate;
	/* Set while a user-only space is loaded: also until the next exception. */
	bool user_only;
	/* Linux's, while a shielded thread runs. */
	struct hal_normal_fp normal_fp;
};

/* Whether the core has the guarded vectors, so that its next SMC is a trap. */
static inline bool mon_is_guarded(const struct mon_core *core)
{
	return core->thread || core->user_only;
}

/* The two ways in from entry.S. mon_call() is true if OP-TEE must go on. */
void mon_trap(struct mon_core *core);
bool mon_call(struct mon_core *core);

/* user_only.c */
uint32_t mon_run_user_only(struct mon_core *core);
void mon_leave_user_only(struct mon_core *core);
#endif

#endif
