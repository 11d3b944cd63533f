// SPDX-License-Identifier: BSD-2-Clause
#include <hal/lock.h>
#include <hal/platform.h>
#include <io.h>
#include <kernel/panic.h>
#include <mm/core_memprot.h>
#include <trace.h>
#include <util.h>

#define ALWAYS_LOGGED 16

unsigned int hal_spinlock = SPINLOCK_UNLOCK;

uintptr_t hal_register(uint32_t physical)
{
	vaddr_t address =
		core_mmu_get_va(physical, MEM_AREA_IO_SEC, sizeof(uint32_t));

	if (!address)
		panic("a device is not mapped");
	return address;
}

uint32_t hal_register_read(uint32_t physical)
{
	return io_read32(hal_register(physical));
}

void hal_register_write(uint32_t physical, uint32_t value)
{
	io_write32(hal_register(physical), value);
}

void hal_panic(const char *why __maybe_unused)
{
	EMSG("rushmore: %s", why);
	panic();
}

void hal_log_refusal(uint32_t *count, const char *what __maybe_unused,
		     uint32_t code __maybe_unused,
		     uint32_t address __maybe_unused)
{
	if (*count == UINT32_MAX)
		return;
	if (++*count <= ALWAYS_LOGGED || IS_POWER_OF_TWO(*count))
		IMSG("rushmore: refused %s: code %" PRIu32 " at 0x%08" PRIx32
		     " (%" PRIu32 " so far)",
		     what, code, address, *count);
}
