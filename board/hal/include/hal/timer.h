/* SPDX-License-Identifier: BSD-2-Clause */
/* A timer that Linux cannot read, set, stop or slow. It starts at reset. */
#ifndef HAL_TIMER_H
#define HAL_TIMER_H

#include <stdint.h>

#define HAL_TICKS_PER_MS 2000ULL
#define HAL_NEVER UINT64_MAX

/* In ticks. It never yields. */
uint64_t hal_timer_now(void);

#endif
