// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux shares the clock, power and pin controllers with the display, the reset
 * controller and the cores' voltage. It may write these bits of them, no more.
 */
#include <hal/defence.h>
#include <hal/imx6.h>
#include <hal/platform.h>
#include <integrity/mmu.h>
#include <stddef.h>

#define ALL UINT32_MAX

static const struct writable {
	uint32_t first, last, bits;
} writable[] = {
	/* Clock gates: Ethernet; USB and the four uSDHCs. */
	{ IMX6_CCM + 0x6c, IMX6_CCM + 0x6c, 0x00000c00 },
	{ IMX6_CCM + 0x80, IMX6_CCM + 0x80, 0x000003ff },
	/* Which interrupts wake the SoC. */
	{ IMX6_GPC + 0x08, IMX6_GPC + 0x14, ALL },
	/* The USB host's PLL, the Ethernet PLL, and USB charger detection. */
	{ IMX6_ANATOP + 0x20, IMX6_ANATOP + 0x2c, ALL },
	{ IMX6_ANATOP + 0xe0, IMX6_ANATOP + 0xec, ALL },
	{ IMX6_ANATOP + 0x1a0, IMX6_ANATOP + 0x25c, ALL },
};

static uint32_t writable_bits(uint32_t physical)
{
	if (!RM_DEFENDS(registers))
		return ALL;
	for (size_t i = 0; i < sizeof(writable) / sizeof(*writable); i++)
		if (physical >= writable[i].first &&
		    physical <= writable[i].last)
			return writable[i].bits;
	return 0;
}

uint32_t im_write_register(uint32_t physical, uint32_t value)
{
	uint32_t bits = writable_bits(physical);

	if (!bits || physical % sizeof(value))
		return RM_DENIED;
	if (bits != ALL)
		value = (value & bits) | (hal_register_read(physical) & ~bits);
	hal_register_write(physical, value);
	return RM_OK;
}
