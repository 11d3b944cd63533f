// SPDX-License-Identifier: BSD-2-Clause
/*
 * The only place where the normal world's key domain opens: see abi/gate.h. While
 * a thread is inside, its context holds the registers with which it came to the gate.
 */
#include <integrity/mmu.h>

#include "gate.h"
#include "group.h"

void mon_gate_prepare(const struct mon_process *process, uint32_t r[13])
{
	bool is_tea =
		r[0] == RM_GATE_TEA_ENCRYPT || r[0] == RM_GATE_TEA_DECRYPT;
	const uint32_t *share =
		process->secrets
			.register_shares[is_tea ? MON_TEA_KEY : MON_MAC_KEY];

	for (unsigned int i = 0; i < 4; i++) {
		r[4 + i] = 0;
		r[8 + i] = share[i];
	}
	r[12] = RM_GATE_KEY_PAGE;
	mon_counters.gate_entries++;
}

static void open_gate(struct mon_core *core, const struct mon_process *process)
{
	struct mon_regs *regs = &core->regs;

	mon_gate_prepare(process, regs->r);
	regs->sp = 0;
	regs->lr = 0;
	regs->pc = process->gate + RM_GATE_BODY;
	regs->cpsr = PSR_ATTESTED;

	core->in_gate = true;
	im_open_key_domain();
}

/* For a system call, in core->regs. False if it is not the gate's. */
bool mon_gate_enter(struct mon_core *core)
{
	struct mon_thread *thread = core->thread;
	struct mon_process *process = thread->group->process;
	struct mon_regs *regs = &core->regs;

	if (regs->pc != process->gate + RM_GATE_RETURN ||
	    regs->r[7] != RM_GATE_SYSCALL || (regs->cpsr & PSR_THUMB) ||
	    !mon_is_live(thread->group))
		return false;

	if (regs->r[0] == RM_GATE_SESSION) {
		regs->r[0] = RM_GATE_OK;
		regs->r[1] = process->id;
		return true;
	}
#ifdef CFG_RM_REHASH
	if (!mon_rehash(process)) {
		mon_violation(thread->group, RUSHMORE_E_CODE_CHANGED, 0);
		return false;
	}
#endif
	thread->context.regs = *regs;
	open_gate(core, process);
#ifdef CFG_RM_REHASH
	/* Hashing outlasts a tick, which would rewind the gate every time. */
	regs->cpsr |= PSR_NO_IRQ;
#endif
	return true;
}

/* Overwrites every register that the gate could have used. */
static void close_gate(struct mon_core *core)
{
	im_close_key_domain();
	core->in_gate = false;
	core->regs = core->thread->context.regs;
}

void mon_gate_leave(struct mon_core *core)
{
	uint32_t result = core->regs.r[0];

	close_gate(core);
	core->regs.r[0] = result;
}

void mon_gate_rewind(struct mon_core *core)
{
	close_gate(core);
	core->regs.pc = core->thread->group->process->gate;
	mon_counters.gate_rewinds++;
}
