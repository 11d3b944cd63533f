/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The thin layer under the monitor, for host tests. It assumes the worst of the
 * caches and the TLB: neither changes until the firmware says so.
 */
#ifndef HAL_HOST_MACHINE_H
#define HAL_HOST_MACHINE_H

#include <hal/cpu.h>
#include <hal/memory_map.h>
#include <hal/memory.h>
#include <stdbool.h>

#define HOST_CP15_FIELD(name, crn, crm, op) uint32_t name;
struct host_core {
	HAL_CP15_TABLE(HOST_CP15_FIELD)
	struct hal_banked banked[32];
};

extern struct host_core host_cores[RM_CORES];
extern struct host_core *host_core;

/* Outside monitor mode, CP15 would be the secure world's. */
extern bool host_in_monitor_mode;
/* Set when a page of the code pool is published, until the I-cache is cleared. */
extern bool host_icache_is_stale;

/* This much of the shield's RAM starts out as ones, and the rest as zeros. */
#define HOST_DIRTY_SHIELD_SIZE 0x100000

void host_machine_init(void);
bool host_is_locked(void);
/* A pool as the normal world sees it: only what has been published. */
const uint32_t *host_normal_view(uint32_t physical);

/* The test's own: told of each broadcast. -1 matches every ASID or address. */
void host_tlb_invalidated(int asid, int64_t address);

#endif
