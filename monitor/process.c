// SPDX-License-Identifier: BSD-2-Clause
/* Ties a session to an address space, and unties them. */
#include "process.h"

#include <integrity/mmu.h>
#include <string.h>

/* In the slot of its session. */
static struct mon_process processes[CH_SESSIONS];
static struct mon_process *space_owners[RM_SPACES];

struct mon_process *mon_find_process(uint32_t session_id)
{
	struct mon_process *process = &processes[session_id % CH_SESSIONS];

	return process->session && process->session->id == session_id ?
		       process :
		       NULL;
}

/*
 * For a process whose session has ended. A thread that is still in user mode,
 * perhaps in the gate, must not run on into code of Linux's choosing: so the
 * space maps nothing until the last one has faulted.
 */
static bool release_space(struct mon_process *process)
{
	if (!process->space)
		return true;
	im_freeze(process->space);
	if (process->threads_running)
		return false;

	im_unlock(process->space);
	space_owners[process->space] = NULL;
	process->space = 0;
	return true;
}

uint32_t mon_violation(struct mon_process *process, enum rushmore_status reason,
		       uint32_t address)
{
	ch_session_end(process->session, reason, address);
	release_space(process);
	return RM_ENDED;
}

uint32_t mon_map(struct mon_core *core)
{
	const uint32_t *r = core->regs.r;
	struct mon_process *owner =
		r[1] < RM_SPACES ? space_owners[r[1]] : NULL;
	uint32_t result;

	if (owner && !mon_is_live(owner))
		release_space(owner);
	result = im_map(r[1], r[2], r[3], r[4]);
	if (!owner || (result != RM_WRONG_PAGE && result != RM_FOREIGN_CODE))
		return result;

	/* The process may go on as an ordinary one. */
	mon_violation(owner,
		      result == RM_WRONG_PAGE ? RUSHMORE_E_CODE_CHANGED :
						RUSHMORE_E_FOREIGN_CODE,
		      r[2]);
	return RM_BUSY;
}

uint32_t mon_attest(struct mon_core *core)
{
	struct ch_session *session = ch_session_find(core->regs.r[1]);
	struct mon_context first = { .regs.sp = core->regs.r[2] };
	struct mon_process *process;
	uint32_t result;

	if (!session)
		return RM_INVALID;
	if (session->state != CH_READY)
		return RM_OUT_OF_TURN;
	result = im_lock(&session->image, session->caller.slot,
			 RM_GATE_KEY_PAGE);
	if (result != RM_OK)
		return result;

	session->state = CH_LIVE;
	process = &processes[session->caller.slot];
	process->session = session;
	process->space = im_current_space();
	space_owners[process->space] = process;

	first.regs.pc = session->entry & ~1U;
	first.regs.cpsr = PSR_ATTESTED | (session->entry & 1 ? PSR_THUMB : 0);
	return mon_new_thread(process, &first, &core->regs.r[1]);
}

static uint32_t report(struct mon_core *core, const struct ch_session *session)
{
	core->regs.r[1] = session->end_reason;
	core->regs.r[2] = session->end_address;
	return RM_OK;
}

uint32_t mon_query(struct mon_core *core)
{
	const struct ch_session *session = ch_session_find(core->regs.r[1]);

	return session ? report(core, session) : RM_INVALID;
}

uint32_t mon_end(struct mon_core *core)
{
	struct ch_session *session = ch_session_find(core->regs.r[1]);
	struct mon_process *process = mon_find_process(core->regs.r[1]);

	if (!session)
		return RM_INVALID;
	ch_session_end(session, RUSHMORE_E_NOT_ATTESTED, 0);
	if (process) {
		if (!release_space(process))
			return RM_BUSY;
		memset(process, 0, sizeof(*process));
	}
	session->held = false;
	return report(core, session);
}
