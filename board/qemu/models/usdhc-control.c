// SPDX-License-Identifier: GPL-2.0-or-later
/* Two ways in which the uSDHC differs from the standard controller. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "hw/sd/sdhci.h"
#include "hooks.h"

#define CONTROL_CLOCK_ENABLES 0x7
#define CONTROL_RESET_ALL BIT(24)
#define RESET_NORMAL_STATUS_ENABLES 0x013f
#define RESET_ERROR_STATUS_ENABLES 0x117f

void imx6_hook_usdhc_control(DeviceState *usdhc, uint32_t written)
{
	SDHCIState *s = SYSBUS_SDHCI(usdhc);

	/* It gates its own clocks, and these bits always read as set. */
	s->clkcon |= CONTROL_CLOCK_ENABLES;
	if (written & CONTROL_RESET_ALL) {
		s->norintstsen = RESET_NORMAL_STATUS_ENABLES;
		s->errintstsen = RESET_ERROR_STATUS_ENABLES;
	}
}
