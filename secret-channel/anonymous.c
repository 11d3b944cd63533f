// SPDX-License-Identifier: BSD-2-Clause
/* Sessions with no key, which only the unauthenticated firmware has. */
#include <hal/lock.h>

#include "channel.h"

enum rushmore_status ch_open_anonymous(uint32_t *id)
{
	struct ch_session *session = ch_session_reserve();
	uint32_t masks;

	if (!session)
		return RUSHMORE_E_TOO_MANY_APPS;

	session->caller.anonymous = true;
	masks = hal_lock();
	session->process->state = MON_LIVE;
	*id = session->process->id;
	hal_unlock(masks);
	return RUSHMORE_OK;
}

void ch_close_anonymous(uint32_t id)
{
	uint32_t masks = hal_lock();
	struct ch_session *session = ch_session_find(id);

	if (session)
		ch_session_abandon(session);
	hal_unlock(masks);
	ch_reap();
}
