// SPDX-License-Identifier: BSD-2-Clause
/* Ties a process to an address space, and unties them. */
#include "group.h"

#include <integrity/mmu.h>
#include <string.h>

/* In the slot of its process. */
static struct mon_group groups[MON_PROCESSES];
static struct mon_group *space_owners[RM_SPACES];

struct mon_group *mon_find_group(uint32_t id)
{
	struct mon_group *group = &groups[id % MON_PROCESSES];

	return group->process && group->process->id == id ? group : NULL;
}

/*
 * For a process that has ended. A thread that is still in user mode,
 * perhaps in the gate, must not run on into code of Linux's choosing: so the
 * space maps nothing until the last one has faulted.
 */
static bool release_space(struct mon_group *group)
{
	if (!group->space)
		return true;
	im_freeze(group->space);
	if (group->threads_running)
		return false;

	im_unlock(group->space);
	space_owners[group->space] = NULL;
	group->space = 0;
	return true;
}

uint32_t mon_violation(struct mon_group *group, enum rushmore_status reason,
		       uint32_t address)
{
	mon_end_process(group->process, reason, address);
	release_space(group);
	return RM_ENDED;
}

uint32_t mon_map(struct mon_core *core)
{
	const uint32_t *r = core->regs.r;
	struct mon_group *owner = r[1] < RM_SPACES ? space_owners[r[1]] : NULL;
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
	struct mon_process *process = mon_find_process(core->regs.r[1]);
	struct mon_context first = { .regs.sp = core->regs.r[2] };
	struct mon_group *group;
	uint32_t result;

	if (!process)
		return RM_INVALID;
	if (process->state != MON_READY)
		return RM_OUT_OF_TURN;
	if (process->shielded)
		return RM_DENIED;
	result = im_lock(&process->image, process->slot, RM_GATE_KEY_PAGE);
	if (result != RM_OK)
		return result;

	process->state = MON_LIVE;
	group = &groups[process->slot];
	group->process = process;
	group->space = im_current_space();
	space_owners[group->space] = group;

	first.regs.pc = process->entry & ~1U;
	first.regs.cpsr = PSR_ATTESTED | (process->entry & 1 ? PSR_THUMB : 0);
	return mon_new_thread(group, &first, &core->regs.r[1]);
}

static uint32_t report(struct mon_core *core, const struct mon_process *process)
{
	core->regs.r[1] = process->end_reason;
	core->regs.r[2] = process->end_address;
	return RM_OK;
}

uint32_t mon_query(struct mon_core *core)
{
	const struct mon_process *process = mon_find_process(core->regs.r[1]);

	return process ? report(core, process) : RM_INVALID;
}

uint32_t mon_end(struct mon_core *core)
{
	struct mon_process *process = mon_find_process(core->regs.r[1]);
	struct mon_group *group = mon_find_group(core->regs.r[1]);

	if (!process)
		return RM_INVALID;
	mon_end_process(process, RUSHMORE_E_NOT_ATTESTED, 0);
	if (group) {
		if (!release_space(group))
			return RM_BUSY;
		memset(group, 0, sizeof(*group));
	}
	process->is_held = false;
	return report(core, process);
}
