// SPDX-License-Identifier: BSD-2-Clause
/*
 * The devices that Linux may map. It shares the clock, power and pin controllers
 * with the display, the reset controller and the cores' voltage, so it may write
 * only some bits of them. It may write nothing to the L2 controller, which drops
 * every other operation while one on whole ways is running.
 */
#include <hal/defence.h>
#include <hal/soc.h>
#include <hal/util.h>
#include <imx6q/devices.h>
#include <stddef.h>

#define ALL UINT32_MAX

static const struct device {
	uint32_t start, size;
	enum hal_device kind;
} devices[] = {
	{ IMX6_MPCORE, 0x2000, HAL_DEVICE_OPEN },
	{ IMX6_GPT, 0x4000, HAL_DEVICE_OPEN },
	{ IMX6_GPIO1, 0x10000, HAL_DEVICE_OPEN },
	{ IMX6_GPIO7, 0x4000, HAL_DEVICE_OPEN },
	{ IMX6_USBPHY1, 0x2000, HAL_DEVICE_OPEN },
	{ IMX6_USB, 0x4000, HAL_DEVICE_OPEN },
	{ IMX6_ENET, 0x4000, HAL_DEVICE_OPEN },
	{ IMX6_USDHC3, 0x8000, HAL_DEVICE_OPEN },
	{ IMX6_UART2, 0x8000, HAL_DEVICE_OPEN },
	{ IMX6_L2, 0x1000, HAL_DEVICE_PROXIED },
	{ IMX6_CCM, 0x4000, HAL_DEVICE_PROXIED },
	{ IMX6_ANATOP, 0x1000, HAL_DEVICE_PROXIED },
	{ IMX6_SRC, 0x4000, HAL_DEVICE_PROXIED },
	{ IMX6_GPC, 0x4000, HAL_DEVICE_PROXIED },
	{ IMX6_IOMUXC, 0x4000, HAL_DEVICE_PROXIED },
};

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

enum hal_device hal_soc_device_at(uint32_t physical)
{
	if (!RM_DEFENDS(outer_cache) && physical - IMX6_L2 < 0x1000)
		return HAL_DEVICE_OPEN;
	for (size_t i = 0; i < HAL_COUNT(devices); i++)
		if (physical - devices[i].start < devices[i].size)
			return devices[i].kind;
	return HAL_DEVICE_CLOSED;
}

uint32_t hal_soc_writable_bits(uint32_t physical)
{
	for (size_t i = 0; i < HAL_COUNT(writable); i++)
		if (physical >= writable[i].first &&
		    physical <= writable[i].last)
			return writable[i].bits;
	return 0;
}
