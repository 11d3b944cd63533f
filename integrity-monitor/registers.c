// SPDX-License-Identifier: BSD-2-Clause
/* Writes Linux's bits of a device that it shares with the secure world. */
#include <hal/defence.h>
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
