// SPDX-License-Identifier: BSD-2-Clause
/* Acts for Linux on the devices that it shares with the secure world. */
#include <abi/smc.h>
#include <hal/defence.h>
#include <hal/memory.h>
#include <hal/soc.h>
#include <hal/platform.h>
#include <integrity/mmu.h>

uint32_t im_write_register(uint32_t physical, uint32_t value)
{
	uint32_t bits = RM_DEFENDS(registers) ?
				hal_soc_writable_bits(physical) :
				UINT32_MAX;

	if (!bits || physical % sizeof(value))
		return RM_DENIED;
	if (bits != UINT32_MAX)
		value = (value & bits) | (hal_register_read(physical) & ~bits);
	hal_register_write(physical, value);
	return RM_OK;
}

/* Any address will do: Linux can lose only what the normal world has written. */
uint32_t im_maintain_cache(uint32_t action, uint32_t physical, uint32_t size)
{
	if (!action || action > RM_CACHE_CLEAN_AND_INVALIDATE ||
	    size > RM_CACHE_MAX_SIZE)
		return RM_INVALID;
	hal_outer_cache_maintain(action, physical, size);
	return RM_OK;
}
