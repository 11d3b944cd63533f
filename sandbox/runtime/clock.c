// SPDX-License-Identifier: BSD-2-Clause
/* Clocks and sleeps. Only the time of day and CPU time are Linux's word. */
#include "clock.h"

#include "access.h"
#include "calls.h"

#define NS_PER_SECOND 1000000000U
#define RESOLUTION_NS 500
/* MONOTONIC, its RAW and COARSE forms, and BOOTTIME: the board never suspends. */
#define MONOTONIC_CLOCKS (1U << 1 | 1U << 4 | 1U << 6 | 1U << 7)
/* So that 32 bits of seconds last as long again. */
#define LATEST_START (34LL * 365 * 86400 * NS_PER_SECOND)

/* Linux picks where our clock starts, so that processes can compare times. */
static int64_t offset;

int32_t rt_read_time(struct rt_time *time, uint32_t from, uint32_t size)
{
	uint32_t words[RT_TIME64 / 4];

	if (!rt_read(words, from, size))
		return -EFAULT;
	if (size == RT_TIME64)
		*time = (struct rt_time){ (int64_t)((uint64_t)words[1] << 32 |
						    words[0]),
					  words[2], 0 };
	else
		*time = (struct rt_time){ (int32_t)words[0], words[1], 0 };
	return time->seconds >= 0 && time->ns < NS_PER_SECOND ? 0 : -EINVAL;
}

bool rt_write_time(uint32_t to, struct rt_time time, uint32_t size)
{
	const uint32_t narrow[] = { (uint32_t)time.seconds, time.ns };

	return size == RT_TIME64 ? rt_put(to, time) : rt_put(to, narrow);
}

int64_t rt_ns(struct rt_time time)
{
	if (time.seconds >= RT_NEVER / NS_PER_SECOND)
		return RT_NEVER;
	return time.seconds * NS_PER_SECOND + time.ns;
}

struct rt_time rt_time_of(int64_t ns)
{
	const uint64_t left = (uint64_t)HAL_MAX(ns, 0);

	return (struct rt_time){ (int64_t)(left / NS_PER_SECOND),
				 (uint32_t)(left % NS_PER_SECOND), 0 };
}

int64_t rt_after(int64_t start, int64_t ns)
{
	return ns > RT_NEVER - start ? RT_NEVER : start + ns;
}

bool rt_is_monotonic(uint32_t clock)
{
	return clock < 32 && (MONOTONIC_CLOCKS & 1U << clock) &&
	       RM_DEFENDS(own_clock);
}

int64_t rt_clock_at(uint64_t secure_ns)
{
	return offset + (int64_t)secure_ns;
}

int64_t rt_now(void)
{
	return rt_clock_at(rt_call(RM_SHIELD_TIME, RT_ARGS(0), 0));
}

int64_t rt_linux_now(struct rt_thread *thread)
{
	const uint32_t answer = thread->bounce + RT_SCRATCH;
	struct rt_time time;

	if (rt_host(clock_gettime64, RT_CLOCK_MONOTONIC, answer) ||
	    rt_read_time(&time, answer, RT_TIME64) ||
	    rt_ns(time) > LATEST_START)
		rt_lied(__NR_clock_gettime64);
	return rt_ns(time);
}

void rt_clock_start(struct rt_thread *thread)
{
	const int64_t theirs = rt_linux_now(thread);

	offset = theirs - rt_now();
}

int32_t rt_clock_gettime(struct rt_thread *thread, const uint32_t *args)
{
	if (!rt_is_monotonic(args[0]))
		return rt_forward_as_listed(thread, args);
	return rt_write_time(args[1], rt_time_of(rt_now()),
			     rt_time_size(thread)) ?
		       0 :
		       -EFAULT;
}

int32_t rt_clock_getres(struct rt_thread *thread, const uint32_t *args)
{
	if (!rt_is_monotonic(args[0]))
		return rt_forward_as_listed(thread, args);
	return !args[1] || rt_write_time(args[1], rt_time_of(RESOLUTION_NS),
					 rt_time_size(thread)) ?
		       0 :
		       -EFAULT;
}

/* Linux can make it longer, but only a signal makes it shorter. */
static int32_t sleep_until(struct rt_thread *thread, int64_t deadline,
			   uint32_t left_at)
{
	const uint32_t request = rt_reserve(thread, RT_TIME64);
	int64_t left;

	while ((left = deadline - rt_now()) > 0) {
		if (thread->block->signal_waits)
			return !left_at || rt_write_time(left_at,
							 rt_time_of(left),
							 rt_time_size(thread)) ?
				       -EINTR :
				       -EFAULT;
		rt_write_time(request, rt_time_of(left), RT_TIME64);
		rt_ask(__NR_clock_nanosleep_time64,
		       RT_ARGS(RT_CLOCK_MONOTONIC, 0, request));
	}
	return 0;
}

int32_t rt_nanosleep(struct rt_thread *thread, const uint32_t *args)
{
	struct rt_time time;

	return rt_read_time(&time, args[0], RT_TIME32) ?:
		       sleep_until(thread, rt_after(rt_now(), rt_ns(time)),
				   args[1]);
}

static int32_t sleep_by_linux(struct rt_thread *thread, const uint32_t *args,
			      struct rt_time time)
{
	const uint32_t request = rt_send(thread, &time, sizeof(time));
	int32_t result = rt_ask(__NR_clock_nanosleep_time64,
				RT_ARGS(args[0], args[1], request, request));

	if (result > 0 ||
	    (result == -EINTR && rt_read_time(&time, request, RT_TIME64)))
		rt_lied(rt_call_number(thread));
	if (result == -EINTR && args[3] && !(args[1] & RT_ABSOLUTE) &&
	    !rt_write_time(args[3], time, rt_time_size(thread)))
		return -EFAULT;
	return result;
}

/* clock_nanosleep(clock, flags, time, left) */
int32_t rt_clock_nanosleep(struct rt_thread *thread, const uint32_t *args)
{
	struct rt_time time;
	int32_t error = rt_read_time(&time, args[2], rt_time_size(thread));

	if (error)
		return error;
	if (args[1] & RT_ABSOLUTE && rt_is_monotonic(args[0]))
		return sleep_until(thread, rt_ns(time), 0);
	if (!(args[1] & RT_ABSOLUTE) &&
	    (rt_is_monotonic(args[0]) || args[0] == RT_CLOCK_REALTIME))
		return sleep_until(thread, rt_after(rt_now(), rt_ns(time)),
				   args[3]);
	return sleep_by_linux(thread, args, time);
}
