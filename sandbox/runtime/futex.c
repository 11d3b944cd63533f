// SPDX-License-Identifier: BSD-2-Clause
/*
 * A private futex is compared and queued here. Linux only parks each waiter, on
 * a word of its bounce area, and a waiter that it wakes goes back to sleep.
 */
#include <linux/futex.h>

#include "access.h"
#include "calls.h"
#include "clock.h"
#include "thread.h"

#define ANY_BITS UINT32_MAX

/* A time of day is Linux's to judge. The other kind is in our nanoseconds. */
struct deadline {
	bool is_time_of_day;
	int64_t ns;
};

/* Oldest first. */
static struct rt_thread *first_waiter;

/* The threads that a call has woken, which Linux hears of after the unlock. */
struct woken {
	uint8_t numbers[RM_SHIELD_THREADS];
	int32_t count;
};

void rt_futex_forget(void)
{
	first_waiter = NULL;
}

static void enqueue_locked(struct rt_thread *thread, uint32_t address,
			   uint32_t bits)
{
	struct rt_thread **link = &first_waiter;

	while (*link)
		link = &(*link)->next_waiter;
	*link = thread;
	thread->next_waiter = NULL;
	thread->waits_at = address;
	thread->wait_bits = bits;
}

static void dequeue_locked(struct rt_thread *thread)
{
	struct rt_thread **link = &first_waiter;

	while (*link != thread)
		link = &(*link)->next_waiter;
	*link = thread->next_waiter;
	__atomic_store_n(&thread->waits_at, 0, __ATOMIC_SEQ_CST);
}

void rt_futex_leave_locked(struct rt_thread *thread)
{
	if (thread->waits_at)
		dequeue_locked(thread);
}

static void wake_locked(struct woken *woken, uint32_t address, uint32_t bits,
			int32_t most)
{
	for (struct rt_thread *t = first_waiter; t && most > 0;
	     t = t->next_waiter) {
		if (t->waits_at != address || !(t->wait_bits & bits))
			continue;
		dequeue_locked(t);
		woken->numbers[woken->count++] = (uint8_t)t->number;
		most--;
	}
}

static int32_t unlock_and_tell(const struct woken *woken)
{
	rt_unlock();
	for (int32_t i = 0; i < woken->count; i++) {
		const uint32_t word =
			RM_SHIELD_BOUNCE(woken->numbers[i]) + RT_WAKE_WORD;

		rt_put_word(word, true);
		rt_host(futex, word, FUTEX_WAKE_PRIVATE, 1);
	}
	return woken->count;
}

static int32_t wake(uint32_t address, uint32_t bits, int32_t most)
{
	struct woken woken;

	woken.count = 0;
	rt_lock();
	wake_locked(&woken, address, bits, HAL_MAX(most, 1));
	return unlock_and_tell(&woken);
}

void rt_futex_wake(uint32_t address)
{
	if (rt_is_shared(address, sizeof(uint32_t)))
		rt_host(futex, address, FUTEX_WAKE, 1);
	else
		wake(address, ANY_BITS, 1);
}

/* One sleep. Returns 0 unless the wait must end with what it returns. */
static int32_t doze(struct rt_thread *thread, struct deadline deadline)
{
	const uint32_t word = thread->bounce + RT_WAKE_WORD;
	uint32_t timeout = thread->bounce + RT_SCRATCH,
		 how = FUTEX_WAIT_PRIVATE;
	int32_t result;

	if (deadline.ns == RT_NEVER)
		timeout = 0;
	else if (deadline.is_time_of_day)
		how = FUTEX_WAIT_BITSET_PRIVATE | FUTEX_CLOCK_REALTIME;
	else if ((deadline.ns -= rt_now()) <= 0)
		return -ETIMEDOUT;
	if (timeout)
		rt_write_time(timeout, rt_time_of(deadline.ns), RT_TIME64);

	result = rt_ask(__NR_futex_time64,
			RT_ARGS(word, how, false, timeout, 0, ANY_BITS));
	if (thread->block->signal_waits)
		return result == RM_SHIELD_RESTART && !timeout ? result :
								 -EINTR;
	if (!result && !RM_DEFENDS(futexes))
		return 1;
	return result == -ETIMEDOUT && timeout && deadline.is_time_of_day ?
		       result :
		       0;
}

static int32_t unlock_and_wait(struct rt_thread *thread, uint32_t address,
			       uint32_t bits, struct deadline deadline)
{
	int32_t result = 0;

	enqueue_locked(thread, address, bits);
	rt_unlock();
	while (!result) {
		rt_put_word(thread->bounce + RT_WAKE_WORD, false);
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
		if (!__atomic_load_n(&thread->waits_at, __ATOMIC_SEQ_CST))
			return 0;
		result = doze(thread, deadline);
	}
	rt_lock();
	if (thread->waits_at)
		dequeue_locked(thread);
	else
		result = 0;
	rt_unlock();
	return HAL_MIN(result, 0);
}

/* Takes the lock, and keeps it only if the word holds `value`. */
static int32_t lock_if(uint32_t address, uint32_t value)
{
	uint32_t word;
	int32_t error;

	rt_lock();
	error = !rt_get(word, address) ? -EFAULT : word != value ? -EAGAIN : 0;
	if (error)
		rt_unlock();
	return error;
}

static int32_t requeue(const uint32_t *args, bool compares)
{
	struct woken woken = { .count = 0 };
	int32_t moved = 0, error = 0;

	if ((int32_t)args[2] < 0 || (int32_t)args[3] < 0 || !args[4] ||
	    args[4] % 4 || rt_is_shared(args[4], 0))
		return -EINVAL;
	if (compares)
		error = lock_if(args[0], args[5]);
	else
		rt_lock();
	if (error)
		return error;
	wake_locked(&woken, args[0], ANY_BITS, (int32_t)args[2]);
	for (struct rt_thread *t = first_waiter; t && moved < (int32_t)args[3];
	     t = t->next_waiter) {
		if (t->waits_at == args[0]) {
			t->waits_at = args[4];
			moved++;
		}
	}
	return unlock_and_tell(&woken) + moved;
}

static int32_t field(uint32_t encoded, unsigned int shift)
{
	return (int32_t)(encoded << (20 - shift)) >> 20;
}

static uint32_t operate(uint32_t encoded, uint32_t old)
{
	uint32_t operand = (uint32_t)field(encoded, 12);

	if (encoded >> 28 & FUTEX_OP_OPARG_SHIFT)
		operand = 1U << operand % 32;
	switch (encoded >> 28 & 7) {
	case FUTEX_OP_SET:
		return operand;
	case FUTEX_OP_ADD:
		return old + operand;
	case FUTEX_OP_OR:
		return old | operand;
	case FUTEX_OP_ANDN:
		return old & ~operand;
	default:
		return old ^ operand;
	}
}

static bool compares_true(uint32_t encoded, int32_t old)
{
	const int32_t other = field(encoded, 0);
	const bool outcomes[] = {
		[FUTEX_OP_CMP_EQ] = old == other,
		[FUTEX_OP_CMP_NE] = old != other,
		[FUTEX_OP_CMP_LT] = old<other, [FUTEX_OP_CMP_LE] = old <= other,
					[FUTEX_OP_CMP_GT] = old>
			other,
		[FUTEX_OP_CMP_GE] = old >= other,
	};

	return outcomes[encoded >> 24 & 0xf];
}

static bool exchange(uint32_t address, uint32_t *expected, uint32_t wanted)
{
	return !(address % 4) && rt_is_user(address, sizeof(wanted)) &&
	       rt_raw_exchange(address, expected, wanted);
}

static int32_t wake_and_operate(const uint32_t *args)
{
	struct woken woken = { .count = 0 };
	uint32_t old = 0, guess;

	if ((args[5] >> 28 & 7) > FUTEX_OP_XOR ||
	    (args[5] >> 24 & 0xf) > FUTEX_OP_CMP_GE)
		return -ENOSYS;
	rt_lock();
	do {
		guess = old;
		if (!exchange(args[4], &old, operate(args[5], guess))) {
			rt_unlock();
			return -EFAULT;
		}
	} while (old != guess);
	wake_locked(&woken, args[0], ANY_BITS, HAL_MAX((int32_t)args[2], 1));
	if (compares_true(args[5], (int32_t)old))
		wake_locked(&woken, args[4], ANY_BITS,
			    HAL_MAX((int32_t)args[3], 1));
	return unlock_and_tell(&woken);
}

/* A priority-inheriting mutex excludes as it should, but inherits nothing. */
static int32_t lock_mutex(struct rt_thread *thread, uint32_t address,
			  struct deadline deadline, bool may_wait)
{
	for (uint32_t word = 0;;) {
		const uint32_t seen = word, owner = word & FUTEX_TID_MASK;
		int32_t error;

		if (owner == thread->id)
			return -EDEADLK;
		if (owner && !may_wait)
			return -EAGAIN;
		if (!exchange(address, &word,
			      seen | FUTEX_WAITERS | (owner ? 0 : thread->id)))
			return -EFAULT;
		if (word != seen)
			continue;
		if (!owner)
			return 0;
		error = lock_if(address, seen | FUTEX_WAITERS) ?:
				unlock_and_wait(thread, address, ANY_BITS,
						deadline);
		if (error && error != -EAGAIN)
			return error == -EINTR ? RM_SHIELD_RESTART : error;
		word = 0;
	}
}

static int32_t unlock_mutex(struct rt_thread *thread, uint32_t address)
{
	uint32_t word = thread->id, seen;

	do {
		seen = word;
		if ((seen & FUTEX_TID_MASK) != thread->id)
			return -EPERM;
		if (!exchange(address, &word, 0))
			return -EFAULT;
	} while (word != seen);
	wake(address, ANY_BITS, 1);
	return 0;
}

/* FUTEX_WAIT_REQUEUE_PI. Once woken, it takes the mutex as any thread would. */
static int32_t wait_and_lock(struct rt_thread *thread, const uint32_t *args,
			     struct deadline deadline)
{
	int32_t result =
		args[0] == args[4] ? -EINVAL : lock_if(args[0], args[2]);

	if (result)
		return result;
	thread->then_locks = args[4];
	result = unlock_and_wait(thread, args[0], ANY_BITS, deadline);
	thread->then_locks = 0;
	if (result)
		return result == -EINTR ? RM_SHIELD_RESTART : result;
	result = lock_mutex(thread, args[4], deadline, true);
	return result == RM_SHIELD_RESTART ? -EAGAIN : result;
}

static int32_t wake_to_lock(const uint32_t *args)
{
	struct woken woken = { .count = 0 };
	int32_t error = args[2] != 1 || (int32_t)args[3] < 0 ?
				-EINVAL :
				lock_if(args[0], args[5]);

	if (error)
		return error;
	for (struct rt_thread *t = first_waiter; t; t = t->next_waiter)
		if (t->waits_at == args[0] && t->then_locks != args[4])
			error = -EINVAL;
	if (!error)
		wake_locked(&woken, args[0], ANY_BITS,
			    1 + HAL_MIN((int32_t)args[3], RM_SHIELD_THREADS));
	return unlock_and_tell(&woken) ?: error;
}

static bool has_timeout(uint32_t command)
{
	return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET ||
	       command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI2 ||
	       command == FUTEX_WAIT_REQUEUE_PI;
}

static int32_t read_deadline(struct rt_thread *thread, const uint32_t *args,
			     uint32_t command, struct deadline *deadline)
{
	struct rt_time time;
	int32_t error;

	*deadline = (struct deadline){ false, RT_NEVER };
	if (args[1] & FUTEX_CLOCK_REALTIME && command != FUTEX_WAIT_BITSET &&
	    command != FUTEX_WAIT_REQUEUE_PI && command != FUTEX_LOCK_PI2)
		return -ENOSYS;
	if (!has_timeout(command) || !args[3])
		return 0;
	error = rt_read_time(&time, args[3], rt_time_size(thread));
	if (error)
		return error;
	deadline->is_time_of_day =
		command == FUTEX_LOCK_PI || args[1] & FUTEX_CLOCK_REALTIME;
	deadline->ns =
		rt_after(command == FUTEX_WAIT ? rt_now() : 0, rt_ns(time));
	return 0;
}

/* One in shared memory is Linux's, as that memory is. */
static int32_t pass_on(struct rt_thread *thread, const uint32_t *args,
		       uint32_t command)
{
	const uint16_t size = (uint16_t)rt_time_size(thread);
	const bool has_second =
		command >= FUTEX_REQUEUE && command <= FUTEX_WAKE_OP;
	const bool has_bits =
		command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET;
	const bool has_value = command <= FUTEX_WAKE_OP || has_bits;
	const bool has_last =
		has_bits || (has_second && command != FUTEX_REQUEUE);

	if (has_second && !rt_is_shared(args[4], sizeof(uint32_t)))
		return -EINVAL;
	return rt_forward(
		thread, rt_call_number(thread),
		has_timeout(command) ?
			SHAPE(ZERO, VALUE, VALUE, VALUE, TIMES_IN(1, size), GAP,
			      VALUE) :
			SHAPE(NUMBER, VALUE, VALUE, VALUE, VALUE, VALUE, VALUE),
		RT_ARGS(args[0], args[1], has_value ? args[2] : 0,
			has_second || has_timeout(command) ? args[3] : 0,
			has_second ? args[4] : 0, has_last ? args[5] : 0));
}

/* futex(address, operation, value, timeout or count, second address, bits) */
int32_t rt_futex(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t command = args[1] & FUTEX_CMD_MASK;
	const uint32_t bits =
		command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET ?
			args[5] :
			ANY_BITS;
	struct deadline deadline;
	int32_t error = read_deadline(thread, args, command, &deadline);

	if (error || !bits || args[0] % 4)
		return error ?: -EINVAL;
	if (rt_is_shared(args[0], sizeof(uint32_t)))
		return pass_on(thread, args, command);
	switch (command) {
	case FUTEX_WAIT:
	case FUTEX_WAIT_BITSET:
		return lock_if(args[0], args[2]) ?:
			       unlock_and_wait(thread, args[0], bits, deadline);
	case FUTEX_WAKE:
	case FUTEX_WAKE_BITSET:
		return wake(args[0], bits, (int32_t)args[2]);
	case FUTEX_REQUEUE:
	case FUTEX_CMP_REQUEUE:
		return requeue(args, command == FUTEX_CMP_REQUEUE);
	case FUTEX_WAKE_OP:
		return wake_and_operate(args);
	case FUTEX_LOCK_PI:
	case FUTEX_LOCK_PI2:
	case FUTEX_TRYLOCK_PI:
		return lock_mutex(thread, args[0], deadline,
				  command != FUTEX_TRYLOCK_PI);
	case FUTEX_WAIT_REQUEUE_PI:
		return wait_and_lock(thread, args, deadline);
	case FUTEX_CMP_REQUEUE_PI:
		return wake_to_lock(args);
	case FUTEX_UNLOCK_PI:
		return unlock_mutex(thread, args[0]);
	default:
		return rt_unlisted(__NR_futex, command);
	}
}

struct robust_head {
	uint32_t first, word_offset, pending;
};

int32_t rt_set_robust_list(struct rt_thread *thread, const uint32_t *args)
{
	if (args[1] != sizeof(struct robust_head))
		return -EINVAL;
	thread->robust_list = args[0];
	return 0;
}

static void abandon(const struct rt_thread *thread, uint32_t address)
{
	uint32_t word = thread->id, seen;

	do {
		seen = word;
		if ((seen & FUTEX_TID_MASK) != thread->id ||
		    !exchange(address, &word,
			      (seen & FUTEX_WAITERS) | FUTEX_OWNER_DIED))
			return;
	} while (word != seen);
	if (seen & FUTEX_WAITERS)
		rt_futex_wake(address);
}

/* Bit 0 of a link says only that its mutex inherits priority. */
void rt_futex_abandon(const struct rt_thread *thread)
{
	struct robust_head head;
	uint32_t entry, next;

	if (!thread->robust_list || !rt_get(head, thread->robust_list))
		return;
	entry = head.first & ~1U;
	for (unsigned int i = 0;
	     i < ROBUST_LIST_LIMIT && entry != thread->robust_list &&
	     rt_get(next, entry);
	     i++, entry = next & ~1U)
		abandon(thread, entry + head.word_offset);
	if (head.pending)
		abandon(thread, (head.pending & ~1U) + head.word_offset);
}
