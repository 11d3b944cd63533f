// SPDX-License-Identifier: BSD-2-Clause
/* What the runtime cannot do for itself. The app may be the one that is asking. */
#include <hal/defence.h>
#include <hal/timer.h>

#include "shield.h"

static bool may_change(uint32_t address)
{
	return !(address % HAL_PAGE_SIZE) &&
	       (mon_is_private(address) ||
		(!RM_DEFENDS(shield_range) && address == RM_GATE_KEY_PAGE));
}

static uint32_t change(struct mon_space *space, uint32_t how, const uint32_t *r)
{
	uint32_t next;

	if (!may_change(r[0]) || r[0] >= r[1] ||
	    (how == RM_SHIELD_SWAP && !may_change(r[2])))
		return r[1];
	next = mon_change(space, how, r[0], r[1], r[2]);
	if (next == r[0])
		mon_make_room(space);
	return next;
}

static uint32_t spawn(struct mon_space *space, bool has_gate)
{
	for (unsigned int i = 0; i < RM_SHIELD_THREADS; i++) {
		struct mon_shielded *thread = &space->threads[i];

		if (thread->turn != MON_ABSENT)
			continue;
		if (!mon_new_shielded(space, i, RM_UPCALL_SPAWNED))
			break;
		thread->has_gate = has_gate;
		thread->turn = MON_INTERRUPTED;
		return mon_handle(space, thread);
	}
	return 0;
}

static uint32_t end_thread(struct mon_shielded *thread)
{
	if (thread->turn == MON_IN_USER_MODE)
		return RM_BUSY;
	thread->turn = MON_ABSENT;
	return RM_OK;
}

static uint32_t begin_fork(struct mon_space *space, struct mon_shielded *thread)
{
	struct mon_shielded *copy;

	space->child = mon_new_space(space->session);
	if (!space->child)
		return RM_FULL;
	space->child->is_parents = true;
	space->child->file_list = space->file_list;
	space->child->ends = space->ends;
	space->forker = thread;
	space->copied_to = 0;
	copy = mon_new_shielded(space->child, thread->number, RM_UPCALL_FORKED);
	if (!copy) {
		mon_end_space(space->child, MON_KILLED, RUSHMORE_OK, 0);
		return RM_FULL;
	}
	*copy->block = *thread->block;
	copy->block->signal_waits = false;
	mon_upcall(copy, RM_UPCALL_FORKED);
	return RM_BUSY;
}

static uint32_t fork_some(struct mon_space *space, struct mon_shielded *thread)
{
	struct mon_space *child = space->child;

	if (!child)
		return begin_fork(space, thread);
	for (const uint32_t pages = child->pages; child->pages == pages;) {
		if (space->copied_to == RM_SHIELD_BLOCKS)
			return RM_OK;
		if (child->has_ended ||
		    !mon_copy_chunk(child, space, space->copied_to))
			return RM_FULL;
		space->copied_to += MON_CHUNK;
		if (space->copied_to == RM_SHIELD_PRIVATE_END)
			space->copied_to = RM_SHIELD_RUNTIME;
	}
	return RM_BUSY;
}

void mon_serve(struct mon_space *space, struct mon_shielded *thread,
	       uint32_t call)
{
	volatile uint32_t *theirs = thread->block->runtime.r;
	const uint32_t r[3] = { theirs[0], theirs[1], theirs[2] };
	struct mon_process *process;
	uint64_t now;

	switch (call) {
	case RM_SHIELD_PROTECT ... RM_SHIELD_SWAP:
		theirs[0] = change(space, call, r);
		break;
	case RM_SHIELD_TIME:
		now = hal_timer_now() * HAL_NS_PER_TICK;
		theirs[0] = (uint32_t)now;
		theirs[1] = now >> 32;
		break;
	case RM_SHIELD_SPAWN:
		theirs[0] = spawn(space, r[0] && thread->has_gate);
		break;
	case RM_SHIELD_END_THREAD:
		theirs[0] =
			end_thread(&space->threads[r[0] % RM_SHIELD_THREADS]);
		break;
	case RM_SHIELD_FORK:
		theirs[0] = fork_some(space, thread);
		break;
	case RM_SHIELD_END_FORK:
		theirs[0] = mon_drop_child(space) ? RM_OK : RM_BUSY;
		break;
	case RM_SHIELD_CHECK:
		theirs[0] = mon_check_page(space, r[0], r[1], r[2]);
		break;
	case RM_SHIELD_TOUCH:
		process = mon_space_process(space);
		mon_take_touch(process ? &process->touches : NULL, r[0],
			       thread->block->runtime.r);
		break;
	default:
		mon_end_space(space, r[0],
			      r[1] ? RUSHMORE_E_KERNEL_LIED : RUSHMORE_OK,
			      r[2]);
	}
}
