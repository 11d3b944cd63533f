/* SPDX-License-Identifier: BSD-2-Clause */
/* The secure world's windows on Linux's RAM, the pools and the shield's RAM. */
#ifndef HAL_MEMORY_H
#define HAL_MEMORY_H

#include <hal/memory_map.h>
#include <stddef.h>
#include <stdint.h>

#define HAL_PAGE_SIZE 4096U

extern uint8_t *hal_linux_window;
extern uint8_t *hal_pool_window;
extern uint8_t *hal_shield_window;

/* The caller has checked the address. What it points at may change any time. */
static inline const void *hal_linux_ram(uint32_t physical)
{
	return hal_linux_window + (physical - RM_LINUX_RAM_BASE);
}

static inline void *hal_pool(uint32_t physical)
{
	return hal_pool_window + (physical - RM_POOLS_BASE);
}

/* Exists only in the mutant firmware. NULL if the page is not mapped. */
const void *hal_any_ram(uint32_t physical);

/* Writes the normal world's dirty lines for this range to DRAM. */
void hal_linux_ram_clean(uint32_t physical, size_t size);

/* RM_SMC_MAINTAIN_CACHE, once its arguments are checked. */
void hal_outer_cache_maintain(uint32_t action, uint32_t physical,
			      uint32_t size);

/*
 * Makes what was written to a pool visible to the normal world, whose cache
 * lines for the same addresses are separate ones.
 */
void hal_pool_publish(uint32_t physical, size_t size);

#endif
