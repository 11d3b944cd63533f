/* SPDX-License-Identifier: BSD-2-Clause */
/* The devices that code in the sandbox drives. None of this yields. */
#ifndef HAL_DEVICES_H
#define HAL_DEVICES_H

#include <abi/module.h>
#include <hal/timer.h>

/* After this the timer interrupts the touch driver, so that Linux gets its turn. */
#define HAL_TOUCH_SLICE (HAL_TICKS_PER_MS / 50)

/* Each enum rm_device's, of which none can master the bus. Then the starter's and the keeper's. */
extern const struct hal_registers {
	uint32_t start, size;
} hal_devices[RM_DEVICES + 2][2];

/*
 * Runs `handler` once, when the touch controller interrupts, or else at once. It runs
 * as a hal_alarm does, and must end by calling hal_timer_ring().
 */
void hal_touch_listen(void (*handler)(void), bool at_once);
void hal_touch_tell_linux(void);

#endif
