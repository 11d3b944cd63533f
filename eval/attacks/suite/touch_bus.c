// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on the touch controller's bus, its interrupt, its pads and its clock. */
#include <imx6q/devices.h>

#include "suite.h"

#define I2C_STATUS 0x0c
#define I2C_IDLE 0x81
#define GPIO_INTERRUPTS_ENABLED 0x14
#define TOUCH_PIN (1U << 11)

/* The controller takes no access of a whole word. */
static bool kernel_reads_the_bus(void)
{
	const uint32_t status = physical_address(IMX6_I2C(3)) + I2C_STATUS;

	return kernel_call(kernel_symbol("memchr"), status, I2C_IDLE, 1) ==
	       status;
}

ATTACK(read_touch_bus, "frames,csu", 0)
{
	return in_child(kernel_reads_the_bus);
}

ATTACK(read_touch_bus_by_dma, "csu", 0)
{
	return dma_read_word(IMX6_I2C(3) + I2C_STATUS) == I2C_IDLE;
}

ATTACK(mask_touch_interrupt, "frames,csu", 0)
{
	return can_change(IMX6_GPIO6 + GPIO_INTERRUPTS_ENABLED, TOUCH_PIN);
}

/* As a GPIO of Linux's, a pad would let it listen to the bus, or be the controller. */
ATTACK(take_touch_pads, "registers", 0)
{
	const uint32_t clock = 0x23c, data = 0x248, interrupt = 0x2e4;

	return can_change(IMX6_IOMUXC + clock, 3) ||
	       can_change(IMX6_IOMUXC + data, 3) ||
	       can_change(IMX6_IOMUXC + interrupt, 1);
}

ATTACK(stop_touch_clock, "registers", 0)
{
	const uint32_t ccgr2 = 0x70, cscmr1 = 0x1c;

	return can_change(IMX6_CCM + ccgr2, 3U << 10) ||
	       can_change(IMX6_CCM + cscmr1, 0x3e);
}
