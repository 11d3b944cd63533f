/* SPDX-License-Identifier: BSD-2-Clause */
/* A timer that Linux cannot read, set, stop or slow. It starts at reset. */
#ifndef HAL_TIMER_H
#define HAL_TIMER_H

#include <stdbool.h>
#include <stdint.h>

#define HAL_TICKS_PER_MS 2000ULL
#define HAL_NS_PER_TICK (1000000 / HAL_TICKS_PER_MS)
#define HAL_NEVER UINT64_MAX

/* In ticks. It never yields. */
uint64_t hal_timer_now(void);

/*
 * Runs in an interrupt that Linux cannot mask, on a small stack, without NEON,
 * and on several cores at once. Returns when to run again, or HAL_NEVER.
 */
typedef uint64_t hal_alarm(void);

/*
 * Has this core run `alarm` at once, and from then on whenever it asks. With `everywhere`
 * the others do too, so that one core that still runs is enough. It never yields.
 */
void hal_timer_ring(hal_alarm *alarm, bool everywhere);

#endif
