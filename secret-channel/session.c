// SPDX-License-Identifier: BSD-2-Clause
/* The table of sessions, and the life of each. */
#include <hal/lock.h>
#include <hal/mutex.h>
#include <string.h>

#include "internal.h"

#define LAST_SERIAL ((1U << CH_SESSION_ID_BITS) / CH_SESSIONS - 1)

struct ch_session ch_sessions[CH_SESSIONS];
struct rm_counters ch_counters;

struct ch_session *ch_session_find(uint32_t id)
{
	struct ch_session *session = &ch_sessions[id % CH_SESSIONS];

	return session->id == id && session->state >= CH_READY ? session : NULL;
}

static struct ch_session *reserve_free_slot(void)
{
	static uint32_t serial;
	struct ch_session *session = NULL;
	uint32_t masks = hal_lock();

	for (unsigned int slot = 0; slot < CH_SESSIONS && !session; slot++) {
		if (ch_sessions[slot].state != CH_FREE)
			continue;
		serial = serial % LAST_SERIAL + 1;
		session = &ch_sessions[slot];
		session->id = serial * CH_SESSIONS + slot;
		session->state = CH_RESERVED;
		session->held = true;
		session->caller.slot = slot;
		ch_counters.sessions++;
	}
	hal_unlock(masks);
	return session;
}

struct ch_session *ch_session_reserve(void)
{
	ch_reap();
	return reserve_free_slot();
}

void ch_session_end(struct ch_session *session, enum rushmore_status reason,
		    uint32_t address)
{
	if (session->state == CH_ENDED)
		return;

	session->state = CH_ENDED;
	session->end_reason = reason;
	session->end_address = address;
	if (reason != RUSHMORE_E_NOT_ATTESTED)
		ch_counters.attestations_lost++;

	if (CH_AUTHENTICATED) {
		uint32_t page = IM_KEY_PAGE(session->caller.slot);

		hal_wipe(&session->secrets, sizeof(session->secrets));
		hal_wipe(hal_pool(page), CH_KEYS * RM_GATE_KEY_SIZE);
		hal_pool_publish(page, CH_KEYS * RM_GATE_KEY_SIZE);
	}
}

/* No call can start on an ended session, so once it is idle it stays idle. */
static void reap_one(struct ch_session *session)
{
	uint32_t masks = hal_lock();
	bool idle = session->state == CH_ENDED && !session->calls_running;

	hal_unlock(masks);
	if (!idle)
		return;
	if (!session->pixels_wiped)
		rm_core_release(session->caller.slot);
	session->pixels_wiped = true;

	masks = hal_lock();
	if (!session->held) {
		if (session->app)
			session->app->sessions--;
		memset(session, 0, sizeof(*session));
		ch_counters.sessions--;
	}
	hal_unlock(masks);
}

void ch_reap(void)
{
	static HAL_DEFINE_MUTEX(reaping);

	hal_mutex_lock(&reaping);
	for (unsigned int slot = 0; slot < CH_SESSIONS; slot++)
		reap_one(&ch_sessions[slot]);
	hal_mutex_unlock(&reaping);
}

enum rushmore_status ch_open_anonymous(uint32_t *id)
{
	struct ch_session *session;
	uint32_t masks;

	if (CH_AUTHENTICATED)
		return RUSHMORE_E_NOT_ATTESTED;
	session = ch_session_reserve();
	if (!session)
		return RUSHMORE_E_TOO_MANY_APPS;

	session->caller.anonymous = true;
	session->caller.rights = (struct rm_rights){
		.width = RM_PANEL_WIDTH,
		.height = RM_PANEL_HEIGHT,
		.max_surfaces = RM_MANIFEST_MAX_SURFACES,
	};
	masks = hal_lock();
	session->state = CH_LIVE;
	*id = session->id;
	hal_unlock(masks);
	return RUSHMORE_OK;
}

void ch_close_anonymous(uint32_t id)
{
	uint32_t masks = hal_lock();
	struct ch_session *session = ch_session_find(id);

	if (session) {
		ch_session_end(session, RUSHMORE_E_NOT_ATTESTED, 0);
		session->held = false;
	}
	hal_unlock(masks);
	ch_reap();
}

void ch_read_counters(struct rm_counters *counters)
{
	uint32_t masks = hal_lock();

	*counters = ch_counters;
	if (CH_AUTHENTICATED) {
		counters->tables = im_usage.tables;
		counters->copies_mapped = im_usage.copies_mapped;
		counters->copies_pinned = im_usage.copies_pinned;
		counters->copies_made = im_usage.copies_made;
	}
	hal_unlock(masks);
}
