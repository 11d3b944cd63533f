// SPDX-License-Identifier: BSD-2-Clause
/* The table of processes. The unauthenticated firmware has this much too. */
#include <hal/crypto.h>
#include <hal/user.h>
#include <monitor/process.h>
#include <string.h>

#define LAST_SERIAL ((1U << MON_ID_BITS) / MON_PROCESSES - 1)

struct mon_process mon_processes[MON_PROCESSES];
struct rm_counters mon_counters;

struct mon_process *mon_reserve_process(void)
{
	static uint32_t serial;

	for (unsigned int slot = 0; slot < MON_PROCESSES; slot++) {
		struct mon_process *process = &mon_processes[slot];

		if (process->state != MON_FREE)
			continue;
		serial = serial % LAST_SERIAL + 1;
		process->id = serial * MON_PROCESSES + slot;
		process->slot = slot;
		process->state = MON_RESERVED;
		process->is_held = true;
		mon_counters.sessions++;
		return process;
	}
	return NULL;
}

struct mon_process *mon_find_process(uint32_t id)
{
	struct mon_process *process = &mon_processes[id % MON_PROCESSES];

	return process->id == id && process->state >= MON_READY ? process :
								  NULL;
}

void mon_end_process(struct mon_process *process, enum rushmore_status reason,
		     uint32_t address)
{
	if (process->state == MON_ENDED)
		return;

	process->state = MON_ENDED;
	process->end_reason = reason;
	process->end_address = address;
	if (reason != RUSHMORE_E_NOT_ATTESTED)
		mon_counters.attestations_lost++;

#ifdef CFG_RM_GUARD
	uint32_t page = IM_KEY_PAGE(process->slot);

	hal_wipe(&process->secrets, sizeof(process->secrets));
	hal_wipe(hal_pool(page), MON_KEYS * RM_GATE_KEY_SIZE);
	hal_pool_publish(page, MON_KEYS * RM_GATE_KEY_SIZE);
	if (process->key_page)
		hal_page_zero(mon_page_bytes(process->key_page));
	mon_page_drop(process->key_page);
	mon_page_drop(process->start_page);
	if (process->withdraw)
		process->withdraw(process->slot);
#endif
}

void mon_free_process(struct mon_process *process)
{
	memset(process, 0, sizeof(*process));
	mon_counters.sessions--;
}
