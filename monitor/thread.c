// SPDX-License-Identifier: BSD-2-Clause
/*
 * The monitor keeps each attested thread's registers, and returns to a thread
 * from that copy alone. Linux's copy is compared with it only so that tampering
 * is noticed.
 */
#include <hal/cpu.h>
#include <hal/defence.h>
#include <integrity/mmu.h>

#include "group.h"

#define HANDLE_SHIFT (32 - MON_ID_BITS)
#define LINUX_CLONE_SETTLS 0x80000U

_Static_assert(MON_THREADS <= 1U << HANDLE_SHIFT, "a handle holds the number");

uint32_t mon_new_thread(struct mon_group *group,
			const struct mon_context *context, uint32_t *handle)
{
	for (uint32_t i = 0; i < MON_THREADS; i++) {
		if (group->threads[i].state != MON_UNUSED)
			continue;
		group->threads[i] = (struct mon_thread){
			.state = MON_SUSPENDED,
			.group = group,
			.context = *context,
		};
		*handle = group->process->id << HANDLE_SHIFT | i;
		return RM_OK;
	}
	return RM_FULL;
}

struct mon_thread *mon_find_suspended(uint32_t handle)
{
	struct mon_group *group = mon_find_group(handle >> HANDLE_SHIFT);
	uint32_t number = handle % (1U << HANDLE_SHIFT);

	if (!group || !mon_is_live(group))
		return NULL;
	if (number < MON_THREADS &&
	    group->threads[number].state == MON_SUSPENDED)
		return &group->threads[number];
	mon_violation(group, RUSHMORE_E_CONTEXT_CHANGED, 0);
	return NULL;
}

bool mon_settle(struct mon_thread *thread, uint32_t r0, uint32_t pc)
{
	struct mon_context *context = &thread->context;

	/* To repeat a clone() that worked would put two threads on one stack. */
	if (pc == context->regs.pc - context->svc_size &&
	    thread->clone != MON_SPAWNED)
		context->regs.pc = pc;
	else if (context->svc_size)
		context->regs.r[0] = r0;
	if (!RM_DEFENDS(context))
		context->regs.pc = pc;
	context->svc_size = 0;
	thread->clone = MON_NOT_CLONING;
	return pc == context->regs.pc;
}

static bool is_unchanged(struct mon_thread *thread, const uint32_t *r)
{
	const struct mon_context *context = &thread->context;

	return mon_settle(thread, r[2], r[3]) &&
	       !((r[4] ^ context->regs.cpsr) & (PSR_MODE | PSR_THUMB)) &&
	       r[5] == context->regs.sp && r[6] == context->regs.lr &&
	       r[7] == context->tls &&
	       im_current_space() == thread->group->space;
}

uint32_t mon_resume(struct mon_core *core)
{
	const uint32_t *r = core->regs.r;
	struct mon_thread *thread = mon_find_suspended(r[1]);

	if (!thread)
		return RM_ENDED;
	if (!is_unchanged(thread, r)) {
		if (RM_DEFENDS(context))
			return mon_violation(thread->group,
					     RUSHMORE_E_CONTEXT_CHANGED, r[3]);
		thread->context.regs.cpsr = PSR_ATTESTED | (r[4] & PSR_THUMB);
		thread->context.regs.sp = r[5];
		thread->context.regs.lr = r[6];
		thread->context.tls = r[7];
	}

	thread->state = MON_RUNNING;
	thread->group->threads_running++;
	core->thread = thread;
	core->regs = thread->context.regs;
	hal_write_tpidruro(thread->context.tls);
	hal_write_sctlr(hal_read_sctlr() & ~HAL_SCTLR_V);
	return RM_OK;
}

/* clone(flags, stack, parent_tid, tls, child_tid), from the parent's registers. */
uint32_t mon_spawn(struct mon_core *core)
{
	struct mon_thread *parent = mon_find_suspended(core->regs.r[1]);
	struct mon_context child;

	if (!parent)
		return RM_ENDED;
	if (parent->clone != MON_MAY_SPAWN && RM_DEFENDS(context))
		return mon_violation(parent->group, RUSHMORE_E_CONTEXT_CHANGED,
				     parent->context.regs.pc);
	parent->clone = MON_SPAWNED;

	child = parent->context;
	if (child.regs.r[0] & LINUX_CLONE_SETTLS)
		child.tls = child.regs.r[3];
	if (child.regs.r[1])
		child.regs.sp = child.regs.r[1];
	child.regs.r[0] = 0;
	child.svc_size = 0;
	return mon_new_thread(parent->group, &child, &core->regs.r[1]);
}

uint32_t mon_exit_thread(struct mon_core *core)
{
	struct mon_thread *thread = mon_find_suspended(core->regs.r[1]);

	/* The threads of a session that is over went with it. */
	if (thread) {
		mon_forget_signal_frames(thread);
		thread->state = MON_UNUSED;
	}
	return RM_OK;
}
