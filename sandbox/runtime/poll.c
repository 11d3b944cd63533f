// SPDX-License-Identifier: BSD-2-Clause
/* poll() and select(). Linux says which of the asked events are ready, and no more. */
#include <asm-generic/poll.h>

#include "access.h"
#include "calls.h"
#include "clock.h"
#include "signal.h"

#define ALWAYS_REPORTED (POLLERR | POLLHUP | POLLNVAL)
#define MOST_SELECTED 0x10000U
#define SETS 3

struct entry {
	int32_t descriptor;
	uint16_t asked, ready;
};

static int32_t send_entries(uint32_t to, uint32_t from, uint32_t count)
{
	for (uint32_t at = 0; at < count * sizeof(struct entry);
	     at += sizeof(struct entry)) {
		struct entry entry;

		if (!rt_get(entry, from + at))
			return -EFAULT;
		entry.ready = 0;
		rt_put(to + at, entry);
	}
	return 0;
}

static int32_t take_entries(uint32_t to, uint32_t from, uint32_t count)
{
	int32_t ready = 0;

	for (uint32_t at = 0; at < count * sizeof(struct entry);
	     at += sizeof(struct entry)) {
		struct entry ours, theirs;

		if (!rt_get(ours, to + at) || !rt_get(theirs, from + at))
			return -EFAULT;
		ours.ready =
			ours.descriptor < 0 ?
				0 :
				theirs.ready & (ours.asked | ALWAYS_REPORTED);
		ready += ours.ready != 0;
		if (!rt_put(to + at, ours))
			return -EFAULT;
	}
	return ready;
}

/* Linux writes back what is left of the timeout. */
static int32_t send_timeout(struct rt_thread *thread, uint32_t from,
			    uint32_t *sent)
{
	struct rt_time time;
	int32_t error =
		from ? rt_read_time(&time, from, rt_time_size(thread)) : 0;

	*sent = from && !error ? rt_send(thread, &time, sizeof(time)) : 0;
	return error;
}

static void take_timeout(struct rt_thread *thread, uint32_t to, uint32_t from)
{
	struct rt_time time;

	if (to && !rt_read_time(&time, from, RT_TIME64))
		rt_write_time(to, time, rt_time_size(thread));
}

/* poll(entries, count, ms) and ppoll(entries, count, timeout, mask, its size) */
int32_t rt_poll(struct rt_thread *thread, const uint32_t *args)
{
	uint32_t entries, timeout, mask;
	int32_t result;

	if (args[1] > RT_MOST_DATA / sizeof(struct entry))
		return -EINVAL;
	entries = rt_reserve(thread, args[1] * sizeof(struct entry));
	result = send_entries(entries, args[0], args[1]);
	if (result)
		return result;
	if (rt_call_number(thread) == __NR_poll) {
		result = rt_ask(__NR_poll, RT_ARGS(entries, args[1], args[2]));
	} else {
		result = send_timeout(thread, args[2], &timeout) ?:
				 rt_begin_masked(thread, args[3], args[4],
						 &mask);
		if (result)
			return result;
		result = rt_end_masked(
			thread, rt_ask(__NR_ppoll_time64,
				       RT_ARGS(entries, args[1], timeout, mask,
					       sizeof(thread->mask))));
		take_timeout(thread, args[2], timeout);
	}
	return result < 0 ? result : take_entries(args[0], entries, args[1]);
}

static int32_t take_set(uint32_t to, uint32_t from, uint32_t count)
{
	int32_t ready = 0;

	for (uint32_t bit = 0; to && bit < count; bit += 32) {
		uint32_t ours, theirs;

		if (!rt_get(ours, to + bit / 8) ||
		    !rt_get(theirs, from + bit / 8))
			return -EFAULT;
		ours &= theirs & (count - bit < 32 ? (1U << (count - bit)) - 1 :
						     UINT32_MAX);
		ready += __builtin_popcount(ours);
		if (!rt_put(to + bit / 8, ours))
			return -EFAULT;
	}
	return ready;
}

/* select()'s timeout has microseconds, and so is passed as it is. */
static int32_t wait_for_sets(struct rt_thread *thread, const uint32_t *args,
			     uint32_t theirs[6])
{
	uint32_t mask[2] = { 0 };
	int32_t result;

	if (rt_call_number(thread) == __NR__newselect) {
		theirs[4] = args[4];
		return rt_forward_as_listed(thread, theirs);
	}
	if (args[5] && !rt_get(mask, args[5]))
		return -EFAULT;
	result = send_timeout(thread, args[4], &theirs[4]) ?:
			 rt_begin_masked(thread, mask[0], mask[1], &mask[0]);
	if (result)
		return result;
	theirs[5] = mask[0] ? rt_send(thread, mask, sizeof(mask)) : 0;
	result = rt_end_masked(thread, rt_ask(__NR_pselect6_time64, theirs));
	take_timeout(thread, args[4], theirs[4]);
	return result;
}

/* select(count, three sets, timeout) and pselect6(the same, { mask, its size }) */
int32_t rt_select(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t count = HAL_MIN(args[0], MOST_SELECTED);
	const uint32_t size = (count + 31) / 32 * 4;
	uint32_t theirs[6] = { count };
	int32_t result, ready = 0;

	if ((int32_t)args[0] < 0)
		return -EINVAL;
	for (unsigned int i = 1; i <= SETS; i++) {
		theirs[i] = args[i] ? rt_reserve(thread, size) : 0;
		if (args[i] && !rt_move(theirs[i], args[i], size))
			return -EFAULT;
	}
	result = wait_for_sets(thread, args, theirs);
	for (unsigned int i = 1; i <= SETS && result >= 0; i++) {
		result = take_set(args[i], theirs[i], count);
		ready += result;
	}
	return result < 0 ? result : ready;
}
