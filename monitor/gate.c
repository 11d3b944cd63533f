// SPDX-License-Identifier: BSD-2-Clause
/*
 * The only place where the key domain opens: see monitor/gate.h. While a thread
 * is inside, its context holds the registers with which it came to the gate.
 */
#include <integrity/mmu.h>

#include "process.h"

static void open_gate(struct mon_core *core, const struct ch_session *session)
{
	struct mon_regs *regs = &core->regs;
	bool is_tea = regs->r[0] == RM_GATE_TEA_ENCRYPT ||
		      regs->r[0] == RM_GATE_TEA_DECRYPT;
	const uint32_t *share =
		session->secrets
			.register_shares[is_tea ? CH_TEA_KEY : CH_MAC_KEY];

	for (unsigned int i = 0; i < 4; i++) {
		regs->r[4 + i] = 0;
		regs->r[8 + i] = share[i];
	}
	regs->r[12] = RM_GATE_KEY_PAGE;
	regs->sp = 0;
	regs->lr = 0;
	regs->pc = session->gate + RM_GATE_BODY;
	regs->cpsr = PSR_ATTESTED;

	core->in_gate = true;
	ch_counters.gate_entries++;
	im_open_key_domain();
}

/* For a system call, in core->regs. False if it is not the gate's. */
bool mon_gate_enter(struct mon_core *core)
{
	struct mon_thread *thread = core->thread;
	struct ch_session *session = thread->process->session;
	struct mon_regs *regs = &core->regs;

	if (regs->pc != session->gate + RM_GATE_RETURN ||
	    regs->r[7] != RM_GATE_SYSCALL || (regs->cpsr & PSR_THUMB) ||
	    !mon_is_live(thread->process))
		return false;

	if (regs->r[0] == RM_GATE_SESSION) {
		regs->r[0] = RM_GATE_OK;
		regs->r[1] = session->id;
		return true;
	}
#ifdef CFG_RM_REHASH
	if (!ch_session_rehash(session)) {
		mon_violation(thread->process, RUSHMORE_E_CODE_CHANGED, 0);
		return false;
	}
#endif
	thread->context.regs = *regs;
	open_gate(core, session);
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
	core->regs.pc = core->thread->process->session->gate;
	ch_counters.gate_rewinds++;
}
