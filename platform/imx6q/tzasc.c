// SPDX-License-Identifier: BSD-2-Clause
/* Which world may read and write each part of DRAM. Both TZC-380s get the same. */
#include <hal/defence.h>
#include <imx6q/devices.h>
#include <hal/memory_map.h>
#include <hal/platform.h>
#include <imx-regs.h>
#include <util.h>

#include "guards.h"

#define LOCKDOWN_RANGE 0x008
#define LOCKDOWN_SELECT 0x00c
#define REGION_BASE(n) (0x100 + 0x10 * (n))
#define REGION_BASE_HIGH(n) (0x104 + 0x10 * (n))
#define REGION_ATTRIBUTES(n) (0x108 + 0x10 * (n))
#define REGIONS 16
#define SUBREGIONS 8

#define SECURE_ONLY 0xcU
#define NORMAL_READS 0xeU
#define OPEN 0xfU
#define RIGHTS_SHIFT 28

#define GPR3 (IMX6_IOMUXC + 0x0c)
#define GPR3_TZASC_LOCKS (BIT(11) | BIT(12))
#define GPR9 (IMX6_IOMUXC + 0x24)
#define GPR9_TZASC_ENABLES (BIT(0) | BIT(1))

#define TEXT_REGION_SIZE (SUBREGIONS * SIZE_1M)

static const uint32_t controllers[] = { TZASC_BASE, TZASC2_BASE };

/* Where regions overlap the later one decides, and region 0 is everything. */
static unsigned int next_region = 1;

static void write_both(uint32_t offset, uint32_t value)
{
	for (size_t i = 0; i < ARRAY_SIZE(controllers); i++)
		hal_register_write(controllers[i] + offset, value);
}

/* Covers [start, end) with the eighths of the `size` bytes from `base`. */
static void add_region(uint32_t base, uint32_t size, uint32_t start,
		       uint32_t end, uint32_t rights)
{
	uint32_t attributes =
		rights << RIGHTS_SHIFT | (__builtin_ctz(size) - 1) << 1 | 1;
	unsigned int region = next_region++;

	for (unsigned int i = 0; i < SUBREGIONS; i++) {
		uint32_t eighth = base + i * (size / SUBREGIONS);

		if (eighth < start || eighth >= end)
			attributes |= BIT(8 + i);
	}
	write_both(REGION_BASE(region), base);
	write_both(REGION_BASE_HIGH(region), 0);
	write_both(REGION_ATTRIBUTES(region), attributes);

	for (size_t i = 0; i < ARRAY_SIZE(controllers); i++)
		if (hal_register_read(controllers[i] +
				      REGION_ATTRIBUTES(region)) != attributes)
			hal_panic("the TZASC is already locked");
}

static void close_everything(void)
{
	uint32_t rights = RM_DEFENDS(alias) ? SECURE_ONLY : OPEN;

	if ((hal_register_read(GPR9) & GPR9_TZASC_ENABLES) !=
	    GPR9_TZASC_ENABLES)
		hal_panic("the boot loader left the TZASC bypassed");

	for (unsigned int region = 1; region < REGIONS; region++)
		write_both(REGION_ATTRIBUTES(region), 0);
	write_both(REGION_ATTRIBUTES(0), rights << RIGHTS_SHIFT);

	for (size_t i = 0; i < ARRAY_SIZE(controllers); i++) {
		uint32_t attributes = controllers[i] + REGION_ATTRIBUTES(0);

		if (hal_register_read(attributes) >> RIGHTS_SHIFT != rights)
			hal_panic("the TZASC leaves the aliases of DRAM open");
		for (unsigned int region = 1; region < REGIONS; region++)
			if (hal_register_read(controllers[i] +
					      REGION_ATTRIBUTES(region)) &
			    1)
				hal_panic("the TZASC has a region locked open");
	}
}

static uint32_t read_only(void)
{
	return RM_DEFENDS(read_only) ? NORMAL_READS : OPEN;
}

void tzasc_configure(void)
{
	const uint32_t upper = RM_SHIELD_RAM_BASE + RM_SHIELD_RAM_SIZE;
	const uint32_t upper_size = 256 * SIZE_1M;

	close_everything();
	add_region(0, upper, RM_LINUX_RAM_BASE, upper, OPEN);
	add_region(upper - upper_size, upper_size, RM_SHIELD_RAM_BASE, upper,
		   RM_DEFENDS(shield_ram) ? SECURE_ONLY : OPEN);
	add_region(upper, upper_size, upper, upper + upper_size,
		   RM_DEFENDS(secure_ram) ? SECURE_ONLY : OPEN);
	add_region(upper, RM_POOLS_BASE - upper, RM_SHARED_POOL_BASE,
		   RM_LINUX_FB_BASE + RM_LINUX_FB_SIZE, OPEN);
	add_region(RM_POOLS_BASE, RM_POOLS_SIZE, RM_POOLS_BASE,
		   RM_POOLS_BASE + RM_POOLS_SIZE, read_only());
}

void tzasc_protect_text(uint32_t start, uint32_t end)
{
	for (uint32_t base = ROUNDDOWN(start, TEXT_REGION_SIZE); base < end;
	     base += TEXT_REGION_SIZE)
		add_region(base, TEXT_REGION_SIZE, start, end, read_only());
}

void tzasc_lock(void)
{
	if (!RM_DEFENDS(lockdown))
		return;

	write_both(LOCKDOWN_RANGE, BIT(31) | (REGIONS - 1));
	write_both(LOCKDOWN_SELECT, GENMASK_32(2, 0));
	hal_register_write(GPR3, hal_register_read(GPR3) | GPR3_TZASC_LOCKS);
}
