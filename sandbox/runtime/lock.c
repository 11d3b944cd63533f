// SPDX-License-Identifier: BSD-2-Clause
/*
 * The lock is a word of secure memory. Linux only parks those who wait, on a
 * count of releases in shared memory, so it can delay them and no more.
 */
#include <linux/futex.h>

#include "access.h"

#define RELEASES (RM_SHIELD_BOUNCE(0) + RT_LOCK_WORD)

enum {
	FREE,
	HELD,
	WANTED
};

static uint32_t state, releases;

void rt_lock(void)
{
	uint32_t was = FREE;

	if (__atomic_compare_exchange_n(&state, &was, HELD, false,
					__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
		return;
	for (;;) {
		uint32_t seen = 0;

		rt_get(seen, RELEASES);
		if (__atomic_exchange_n(&state, WANTED, __ATOMIC_SEQ_CST) ==
		    FREE)
			return;
		rt_host(futex, RELEASES, FUTEX_WAIT_PRIVATE, seen);
	}
}

void rt_unlock(void)
{
	if (__atomic_exchange_n(&state, FREE, __ATOMIC_SEQ_CST) != WANTED)
		return;
	rt_put_word(RELEASES,
		    __atomic_add_fetch(&releases, 1, __ATOMIC_SEQ_CST));
	rt_host(futex, RELEASES, FUTEX_WAKE_PRIVATE, 1);
}
