// SPDX-License-Identifier: BSD-2-Clause
/* An exception at a guarded vector, on its way to Linux or to the gate. */
#include <hal/cpu.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/platform.h>
#include <integrity/mmu.h>
#include <string.h>

#include "group.h"
#include "short_cut.h"

#define DFSR_PAGE_NOT_MAPPED 0x7U
#define LINUX_CLONE_THREAD 0x10000U

#define SYSCALL_NAME(name, number) SYSCALL_##name = (number),
enum {
	SYSCALL_SET_TLS = PRIVATE_SYSCALLS + 5,
	NOTED_SYSCALLS(SYSCALL_NAME)
};

enum vector {
	UNDEFINED = 1,
	SVC,
	PREFETCH_ABORT,
	DATA_ABORT,
	IRQ = 6,
	VECTORS
};

/* How far past the place to resume the hardware leaves lr: in ARM, in Thumb. */
static const struct exception {
	uint8_t mode, lr_offset[2];
} exceptions[VECTORS] = {
	[UNDEFINED] = { PSR_UNDEFINED, { 4, 2 } },
	[SVC] = { PSR_SVC, { 0, 0 } },
	[PREFETCH_ABORT] = { PSR_ABORT, { 4, 4 } },
	[DATA_ABORT] = { PSR_ABORT, { 8, 8 } },
	[IRQ] = { PSR_IRQ, { 4, 4 } },
};

static uint32_t lr_offset(enum vector vector, const struct mon_regs *regs)
{
	return exceptions[vector].lr_offset[!!(regs->cpsr & PSR_THUMB)];
}

/* Turns the registers at the guarded vector into those of the thread. */
static enum vector unwind(struct mon_regs *regs)
{
	uint32_t vector =
		(regs->pc - im_guarded_vectors) / sizeof(uint32_t) - 1;
	struct hal_banked banked;

	if (vector >= VECTORS ||
	    exceptions[vector].mode != (regs->cpsr & PSR_MODE))
		hal_panic("a thread left by no guarded vector");
	hal_read_banked(exceptions[vector].mode, &banked);
	if ((banked.spsr & PSR_MODE) != PSR_USER)
		hal_panic("an exception came between a thread and its guard");

	regs->cpsr = banked.spsr;
	regs->pc = banked.lr - lr_offset(vector, regs);
	return vector;
}

/* Leaves the banked registers as if `regs` had just taken the exception. */
static void rewrite_banked(enum vector vector, const struct mon_regs *regs)
{
	hal_write_banked(exceptions[vector].mode,
			 regs->pc + lr_offset(vector, regs), regs->cpsr);
}

/* Returns false, having done nothing, if it needs the word at `*absent`. */
static bool note_syscall(struct mon_thread *thread, uint32_t *absent)
{
	const uint32_t *r = thread->context.regs.r;

	switch (r[7]) {
	case SYSCALL_CLONE:
		if (r[0] & LINUX_CLONE_THREAD)
			thread->clone = MON_MAY_SPAWN;
		return true;
	case SYSCALL_SET_TLS:
		thread->context.tls = r[0];
		return true;
	case SYSCALL_SIGRETURN:
	case SYSCALL_RT_SIGRETURN:
		mon_note_sigreturn(thread);
		return true;
	case SYSCALL_RT_SIGACTION:
		return mon_note_sigaction(thread, absent);
	case SYSCALL_SIGALTSTACK:
		return mon_note_sigaltstack(thread, absent);
	default:
		return true;
	}
}

/* Keeps the thread's registers, and returns the exception that Linux gets. */
static enum vector suspend(struct mon_core *core, enum vector vector)
{
	struct mon_context *context = &core->thread->context;
	struct mon_regs *regs = &core->regs;
	uint32_t absent;

	context->regs = *regs;
	if (vector != SVC)
		return vector;
	context->svc_size = regs->cpsr & PSR_THUMB ? 2 : 4;
	if (note_syscall(core->thread, &absent))
		return SVC;

	/* Have Linux page it in, as if the svc had read it, and then repeat. */
	regs->pc -= context->svc_size;
	context->regs.pc = regs->pc;
	context->svc_size = 0;
	hal_write_dfar(absent);
	hal_write_dfsr(DFSR_PAGE_NOT_MAPPED);
	rewrite_banked(DATA_ABORT, regs);
	return DATA_ABORT;
}

static void enter_high_vector(struct mon_core *core, enum vector vector)
{
	hal_write_sctlr(hal_read_sctlr() | HAL_SCTLR_V);
	core->regs.pc = HIGH_VECTORS + vector * sizeof(uint32_t);
	core->regs.cpsr = exceptions[vector].mode | PSR_NO_IRQ | PSR_NO_ABORT;
}

static void go_to_linux(struct mon_core *core, enum vector vector)
{
	vector = suspend(core, vector);
	core->thread->state = MON_SUSPENDED;
	core->thread->group->threads_running--;
	core->thread = NULL;
	enter_high_vector(core, vector);
}

/* The banked registers hold where the gate was, and its flags: replace both. */
static void interrupt_gate(struct mon_core *core, enum vector vector)
{
	struct mon_regs inside;

	if (!RM_DEFENDS(rewind))
		inside = core->regs;
	mon_gate_rewind(core);
	rewrite_banked(vector, &core->regs);
	go_to_linux(core, vector);
	if (!RM_DEFENDS(rewind))
		memcpy(core->regs.r, inside.r, sizeof(inside.r));
}

void mon_trap(struct mon_core *core)
{
	enum vector vector = unwind(&core->regs);

	hal_lock_masked();
	if (core->user_only) {
		mon_leave_user_only(core);
		rewrite_banked(vector, &core->regs);
		enter_high_vector(core, vector);
	} else if (core->in_gate && vector == SVC) {
		mon_gate_leave(core);
		rewrite_banked(SVC, &core->regs);
	} else if (core->in_gate) {
		interrupt_gate(core, vector);
	} else if (vector != SVC || !mon_gate_enter(core)) {
		go_to_linux(core, vector);
	}
	hal_unlock_masked();
}
