// SPDX-License-Identifier: BSD-2-Clause
/* The table of sessions, and the life of each. */
#include <hal/lock.h>
#include <hal/mutex.h>
#include <string.h>

#include "channel.h"

struct ch_session ch_sessions[MON_PROCESSES];

struct ch_session *ch_session_find(uint32_t id)
{
	const struct mon_process *process = mon_find_process(id);

	return process ? &ch_sessions[process->slot] : NULL;
}

struct ch_session *ch_session_reserve(void)
{
	struct ch_session *session = NULL;
	struct mon_process *process;
	uint32_t masks;

	ch_reap();
	masks = hal_lock();
	process = mon_reserve_process();
	if (process) {
		session = &ch_sessions[process->slot];
		session->process = process;
		session->caller.slot = process->slot;
	}
	hal_unlock(masks);
	return session;
}

void ch_session_abandon(struct ch_session *session)
{
	mon_end_process(session->process, RUSHMORE_E_NOT_ATTESTED, 0);
	session->process->is_held = false;
}

/* No call can start on an ended session, so once it is idle it stays idle. */
static void reap_one(struct ch_session *session)
{
	uint32_t masks = hal_lock();
	bool idle = session->process && session->process->state == MON_ENDED &&
		    !session->calls_running;

	hal_unlock(masks);
	if (!idle)
		return;
	if (!session->is_released)
		ch_handler()->release(session->caller.slot);
	session->is_released = true;

	masks = hal_lock();
	if (!session->process->is_held) {
		if (session->app)
			session->app->sessions--;
		mon_free_process(session->process);
		memset(session, 0, sizeof(*session));
	}
	hal_unlock(masks);
}

void ch_reap(void)
{
	static HAL_DEFINE_MUTEX(reaping);

	hal_mutex_lock(&reaping);
	for (unsigned int slot = 0; slot < MON_PROCESSES; slot++)
		reap_one(&ch_sessions[slot]);
	hal_mutex_unlock(&reaping);
}

void ch_read_counters(struct rm_counters *counters)
{
	uint32_t masks = hal_lock();

	*counters = mon_counters;
	if (CH_AUTHENTICATED) {
		counters->tables = im_usage.tables;
		counters->copies_mapped = im_usage.copies_mapped;
		counters->copies_pinned = im_usage.copies_pinned;
		counters->copies_made = im_usage.copies_made;
	}
	hal_unlock(masks);
}
