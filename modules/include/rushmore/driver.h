/* SPDX-License-Identifier: BSD-2-Clause */
/* For a module that is signed with --drives. Its registers are at RM_MODULE_REGISTERS(). */
#ifndef RUSHMORE_DRIVER_H
#define RUSHMORE_DRIVER_H

#include <abi/touch.h>
#include <rushmore/module.h>

/* Since reset, by the secure timer. */
uint64_t rm_driver_nanoseconds(void);
/* For at least that long, and returns the time. Only the touch driver gives up its core. */
uint64_t rm_driver_delay(uint64_t nanoseconds);

/* The rest is the touch driver's. It defines this, which never returns. */
void rm_touch_driver(void);
/* It must come here within its time limit of each interrupt, or it is started again. */
void rm_touch_await_interrupt(void);
/*
 * Finger 0 or 1, in the panel's pixels. RM_FINGERS stands for all further ones, and must be
 * reported again while it is down. Touches count as secure from the first report on.
 */
void rm_touch_report(unsigned int finger, bool is_down, unsigned int x,
		     unsigned int y);

#endif
