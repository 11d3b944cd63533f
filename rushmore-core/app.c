// SPDX-License-Identifier: BSD-2-Clause
#include "app.h"

#include <hal/mutex.h>

static HAL_DEFINE_MUTEX(lock);
static struct core_app apps[RM_MAX_CALLERS];
/* Nothing ends before this. */
static uint64_t next_end = HAL_NEVER;

struct core_app *core_app(unsigned int slot)
{
	return &apps[slot];
}

void core_lock(void)
{
	hal_mutex_lock(&lock);
}

void core_unlock(void)
{
	hal_mutex_unlock(&lock);
}

bool core_has_ended(uint64_t ends)
{
	return ends != HAL_NEVER && hal_timer_now() >= ends;
}

void core_expect_end_locked(uint64_t ends)
{
	next_end = HAL_MIN(next_end, ends);
}

bool core_take_due_ends_locked(void)
{
	if (!core_has_ended(next_end))
		return false;
	next_end = HAL_NEVER;
	return true;
}
