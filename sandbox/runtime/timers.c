// SPDX-License-Identifier: BSD-2-Clause
/*
 * Timers are Linux's, and it can fire one at any time. But the value that comes
 * with the signal is often a pointer, so it is kept here.
 */
#include "access.h"
#include "calls.h"
#include "clock.h"
#include "descriptors.h"

#define TIMERS 1024
#define SIGEV_NONE 1
#define SIGEV_THREAD_ID 4

static struct timer {
	bool exists, is_monotonic;
	uint32_t id, value;
} timers[TIMERS];
static unsigned int used;

static struct timer *find_locked(uint32_t id)
{
	for (unsigned int i = 0; i < used; i++)
		if (timers[i].exists && timers[i].id == id)
			return &timers[i];
	return NULL;
}

static struct timer look_up(uint32_t id)
{
	struct timer found = { 0 }, *timer;

	rt_lock();
	timer = find_locked(id);
	if (timer)
		found = *timer;
	rt_unlock();
	return found;
}

bool rt_timer_value(uint32_t id, uint32_t *value)
{
	struct timer timer = look_up(id);

	*value = timer.value;
	return timer.exists;
}

void rt_timers_forget(void)
{
	used = 0;
}

static bool keep(struct timer timer)
{
	unsigned int i = 0;

	rt_lock();
	if (find_locked(timer.id))
		rt_lied(__NR_timer_create);
	while (i < used && timers[i].exists)
		i++;
	if (i < TIMERS) {
		timers[i] = timer;
		used = HAL_MAX(used, i + 1);
	}
	rt_unlock();
	return i < TIMERS;
}

/* timer_create(clock, event, id) */
int32_t rt_timer_create(struct rt_thread *thread, const uint32_t *args)
{
	struct event {
		uint32_t value, signal, notify, thread, unused[12];
	} event = { 0 };
	uint32_t id, value, id_at = rt_reserve(thread, sizeof(id));
	int32_t result;

	if (args[1] &&
	    !rt_read(&event, args[1], offsetof(struct event, unused)))
		return -EFAULT;
	value = event.value;
	/* For a thread it is libc's own pointer. Any other may go to a signalfd. */
	if (event.notify == SIGEV_THREAD_ID)
		event.value = 0;
	else
		event.thread = 0;
	if (event.notify == SIGEV_NONE)
		event.value = event.signal = 0;
	result = rt_ask(
		__NR_timer_create,
		RT_ARGS(args[0],
			args[1] ? rt_send(thread, &event, sizeof(event)) : 0,
			id_at));
	if (result < 0)
		return result;
	if (result || !rt_get(id, id_at) || id > INT32_MAX)
		rt_lied(__NR_timer_create);
	if (keep((struct timer){ true, rt_is_monotonic(args[0]), id,
				 args[1] ? value : id }))
		return rt_put(args[2], id) ? 0 : -EFAULT;
	rt_host(timer_delete, id);
	return -EAGAIN;
}

int32_t rt_timer_delete(struct rt_thread *thread, const uint32_t *args)
{
	struct timer *timer;

	rt_lock();
	timer = find_locked(args[0]);
	if (timer)
		timer->exists = false;
	rt_unlock();
	return rt_forward_as_listed(thread, args);
}

int32_t rt_timerfd_create(struct rt_thread *thread, const uint32_t *args)
{
	return rt_descriptor_is(thread, rt_forward_as_listed(thread, args),
				rt_is_monotonic(args[0]) ? RT_MONOTONIC_TIMER :
							   RT_PLAIN);
}

/*
 * timer_settime() and timerfd_settime(): (timer, flags, { interval, time }, old).
 * The two monotonic clocks may drift apart, so Linux is told how long to wait.
 */
int32_t rt_timer_settime(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const uint32_t size = rt_time_size(thread);
	const bool is_monotonic =
		number == __NR_timer_settime || number == __NR_timer_settime64 ?
			look_up(args[0]).is_monotonic :
			rt_descriptor_kind(args[0]) == RT_MONOTONIC_TIMER;
	uint32_t theirs = rt_reserve(thread, 2 * size);
	struct rt_time interval, time;
	int64_t left;

	if (!is_monotonic || !(args[1] & RT_ABSOLUTE) ||
	    rt_read_time(&interval, args[2], size) ||
	    rt_read_time(&time, args[2] + size, size) || !rt_ns(time))
		return rt_forward_as_listed(thread, args);

	left = rt_ns(time) - rt_now();
	left = rt_after(rt_linux_now(thread), left);
	time = rt_time_of(HAL_MAX(left, 1));
	if (size == RT_TIME32)
		time.seconds = HAL_MIN(time.seconds, INT32_MAX);
	rt_write_time(theirs, interval, size);
	rt_write_time(theirs + size, time, size);
	return rt_forward_as_listed(thread,
				    RT_ARGS(args[0], args[1], theirs, args[3]));
}
