// SPDX-License-Identifier: BSD-2-Clause
/* A shielded caller's memory, touches and end. The unauthenticated firmware has no such caller. */
#include <abi/shield.h>
#include <hal/lock.h>
#include <hal/timer.h>

#include "channel.h"

void *ch_look_at(unsigned int slot, uint32_t address, bool to_write,
		 uint32_t *masks)
{
	*masks = hal_lock();
	/* Once it has ended, its space's id may be another app's. */
	if (!CH_AUTHENTICATED || mon_processes[slot].state != MON_LIVE)
		return NULL;
	return mon_private_bytes(mon_processes[slot].shield, address,
				 to_write ? RM_SHIELD_WRITE : RM_SHIELD_READ);
}

void ch_let_go(uint32_t masks)
{
	hal_unlock(masks);
}

void ch_end_at(unsigned int slot, uint64_t ends)
{
	uint32_t masks = hal_lock();

	if (CH_AUTHENTICATED)
		mon_end_spaces_at(mon_processes[slot].id, ends);
	hal_unlock(masks);
}

uint64_t ch_end_overdue(void)
{
	uint32_t masks = hal_lock();
	uint64_t next = CH_AUTHENTICATED ? mon_end_overdue() : HAL_NEVER;

	hal_unlock(masks);
	return next;
}

void ch_post_touch(uint32_t listeners, const struct rm_touch *touch)
{
	const uint32_t masks = hal_lock();

	mon_post_touch(listeners, touch);
	hal_unlock(masks);
}

void ch_dismiss(unsigned int slot)
{
	const uint32_t masks = hal_lock();

	mon_end_process(&mon_processes[slot], RUSHMORE_E_DISMISSED, 0);
	hal_unlock(masks);
}
