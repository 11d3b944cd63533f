/* SPDX-License-Identifier: BSD-2-Clause */
/* What the drivers of the overlay, the timer and the touch interrupt share. */
#ifndef HAL_DISPLAY_DRIVER_H
#define HAL_DISPLAY_DRIVER_H

#include <hal/platform.h>
#include <kernel/interrupt.h>

void display_start_timer(void);
void display_start_touch(void);
/* Its interrupt becomes a FIQ, which the normal world cannot mask. */
void display_add_handler(struct itr_handler *handler);
/* This core's. */
void display_set_alarm(uint64_t when);
/* Panics if the timer no longer has the rate that it started with. */
void display_check_timer(void);

#endif
