// SPDX-License-Identifier: BSD-2-Clause
/* What the sandbox may drive, and the touch controller's interrupt. */
#include <hal/devices.h>
#include <imx6q/devices.h>
#include <io.h>
#include <kernel/interrupt.h>

#include "display.h"

/* GPIO6's two. No pin raises the second, and it stays Linux's. */
#define TOUCH (32 + 76)
#define FOR_LINUX (32 + 77)
/* Ahead of all of Linux's interrupts, and behind the timer's. */
#define PRIORITY 0x40
#define PRIORITIES (IMX6_MPCORE + 0x1400)

const struct hal_registers hal_devices[RM_DEVICES + 2][2] = {
	[RM_BUS1] = { { IMX6_I2C(1), 0x1000 } },
	[RM_BUS2] = { { IMX6_I2C(2), 0x1000 } },
	[RM_TOUCH_BUS] = { { IMX6_I2C(3), 0x1000 }, { IMX6_GPIO6, 0x1000 } },
	[RM_DEVICES] = { { IMX6_AIPS1, 0x100000 },
			 { IMX6_IPU1, IMX6_IPU1_SIZE } },
	{ { IMX6_ECSPI1, 0x1000 } },
};

static void (*on_touch)(void);

static enum itr_return touched(struct itr_handler *handler)
{
	interrupt_disable(handler->chip, TOUCH);
	display_set_alarm(hal_timer_now() + HAL_TOUCH_SLICE);
	on_touch();
	return ITRR_HANDLED;
}

void display_start_touch(void)
{
	static struct itr_handler handler = { .it = TOUCH, .handler = touched };

	display_add_handler(&handler);
	io_write8(hal_register(PRIORITIES + TOUCH), PRIORITY);
}

void hal_touch_listen(void (*handler)(void), bool at_once)
{
	on_touch = handler;
	if (at_once)
		interrupt_raise_pi(interrupt_get_main_chip(), TOUCH);
	interrupt_enable(interrupt_get_main_chip(), TOUCH);
}

void hal_touch_tell_linux(void)
{
	interrupt_raise_pi(interrupt_get_main_chip(), FOR_LINUX);
}
