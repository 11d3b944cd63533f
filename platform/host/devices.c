// SPDX-License-Identifier: BSD-2-Clause
/* The devices of hal/devices.h. A test plays the touch driver, and raises its interrupt. */
#include "devices.h"

#include <stddef.h>

const struct hal_registers hal_devices[RM_DEVICES + 2][2] = {
	[RM_BUS1] = { { HOST_REGISTERS(RM_BUS1, 0), 0x1000 } },
	[RM_BUS2] = { { HOST_REGISTERS(RM_BUS2, 0), 0x1000 } },
	[RM_TOUCH_BUS] = { { HOST_REGISTERS(RM_TOUCH_BUS, 0), 0x1000 },
			   { HOST_REGISTERS(RM_TOUCH_BUS, 1), 0x1000 } },
};

struct host_touch host_touch;

void hal_touch_listen(void (*handler)(void), bool at_once)
{
	host_touch.handler = handler;
	host_touch.is_pending |= at_once;
}

void hal_touch_tell_linux(void)
{
	host_touch.has_told_linux = true;
}

bool host_touch_interrupt(bool is_raised)
{
	void (*const handler)(void) = host_touch.handler;

	if (!handler || !(is_raised || host_touch.is_pending))
		return false;
	host_touch.handler = NULL;
	host_touch.is_pending = false;
	handler();
	return true;
}
