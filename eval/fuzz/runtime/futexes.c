// SPDX-License-Identifier: BSD-2-Clause
/* The app's futexes, and the calls that make and end the threads that use them. */
#include <linux/futex.h>
#include <linux/sched.h>

#include "harness.h"

#define SIGCHLD 17
#define ROBUST_LIST (APP_DATA + 0x100)
#define THREAD (CLONE_VM | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)
#define IDS (CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)

static struct ranges lent;

static uint32_t bit_of(uint32_t word)
{
	return word - FUTEX_WORD(0) < 4 * FUTEX_WORDS ?
		       1U << (word - FUTEX_WORD(0)) / 4 :
		       0;
}

bool futexes_are_lent(uint32_t address, uint32_t size)
{
	for (unsigned int i = 0; i < lent.count; i++)
		if (address == lent.list[i].start && size == 4)
			return true;
	return false;
}

static void lend(uint32_t word)
{
	if (!futexes_are_lent(word, 4))
		lent.list[lent.count++].start = word;
}

void futexes_note_wakes(const struct thread *waker)
{
	for (struct thread *other = threads; other < threads + THREADS; other++)
		other->was_woken |=
			other != waker && other->waits_on & waker->wakes;
}

static uint32_t value_of(uint32_t word)
{
	return ONE_IN(8) || !bit_of(word) ? fuzz_number(step) : peek(word);
}

static void before_futex(struct call *call)
{
	uint32_t *args = call->args;

	args[1] |= ANY_OF(0, FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME);
	switch (call->form.key) {
	case FUTEX_WAIT_REQUEUE_PI:
		ranges_add(&call->outputs, args[4], 4);
		__attribute__((fallthrough));
	case FUTEX_WAIT:
	case FUTEX_WAIT_BITSET:
		args[2] = value_of(args[0]);
		self->waits_on = bit_of(args[0]);
		self->was_woken = false;
		return;
	case FUTEX_CMP_REQUEUE:
	case FUTEX_CMP_REQUEUE_PI:
		args[5] = value_of(args[0]);
		break;
	case FUTEX_WAKE_OP:
		args[5] = fuzz_word(step) & 0xf7003003;
		ranges_add(&call->outputs, args[4], 4);
		self->wakes = bit_of(args[4]);
		break;
	case FUTEX_LOCK_PI:
	case FUTEX_LOCK_PI2:
	case FUTEX_TRYLOCK_PI:
		ranges_add(&call->outputs, args[0], 4);
		return;
	case FUTEX_UNLOCK_PI:
		ranges_add(&call->outputs, args[0], 4);
		break;
	}
	self->wakes |= bit_of(args[0]);
}

static void before_clone(uint32_t *args)
{
	unsigned int next = 0;

	while (next < THREADS - 1 && threads[next].exists)
		next++;
	args[0] = ANY_OF(THREAD, THREAD | IDS | CLONE_SETTLS,
			 THREAD | CLONE_CHILD_CLEARTID, THREAD, THREAD | IDS,
			 CLONE_VM | CLONE_VFORK | SIGCHLD, SIGCHLD | IDS,
			 CLONE_VM);
	args[1] = args[0] & CLONE_VM ? STACK_TOP(next) : 0;
	args[3] = MARKER_WORD;
	if (args[0] & IDS) {
		lend(args[2]);
		lend(args[4]);
	}
}

void futexes_before(struct call *call)
{
	switch (call->form.number) {
	case __NR_futex:
	case __NR_futex_time64:
		before_futex(call);
		break;
	case __NR_clone:
		before_clone(call->args);
		break;
	case __NR_set_tid_address:
		lend(call->args[0]);
		break;
	case __NR_set_robust_list:
		/* One link is for the first word, and the second is pending. */
		PUT(ROBUST_LIST, ROBUST_LIST + 12,
		    FUTEX_WORD(0) - (ROBUST_LIST + 12), ROBUST_LIST + 16,
		    ROBUST_LIST);
		call->args[0] = ROBUST_LIST;
		lend(FUTEX_WORD(0));
		lend(FUTEX_WORD(1));
		break;
	case __NR_tgkill:
		call->args[1] = self->id;
		break;
	case __NR_exit:
		self->wakes = UINT32_MAX;
		break;
	}
}

void futexes_after(const struct call *call)
{
	if (!self->waits_on)
		return;
	self->waits_on = 0;
	RULE(call->result || self->was_woken);
	if (call->result == -ETIMEDOUT && call->form.key == FUTEX_WAIT)
		RULE(call->args[3] &&
		     secure_time - call->began >= call->duration);
}
