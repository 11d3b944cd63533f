/* SPDX-License-Identifier: BSD-2-Clause */
/* What a host test can see and do of the touch interrupt. */
#ifndef HAL_HOST_DEVICES_H
#define HAL_HOST_DEVICES_H

#include <hal/devices.h>

#define HOST_REGISTERS(device, range) \
	(0x02100000U + (device)*0x4000 + (range)*0x1000)

extern struct host_touch {
	void (*handler)(void); /* NULL while the interrupt is masked */
	bool is_pending, has_told_linux;
} host_touch;

/* Runs the handler if it is due, or if the device raises its line and it is not masked. */
bool host_touch_interrupt(bool is_raised);

#endif
