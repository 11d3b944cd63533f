// SPDX-License-Identifier: BSD-2-Clause
/*
 * An event's data is often a pointer, which the app will follow. So it stays
 * here, and Linux holds a ticket for it that is void once the watch has gone.
 */
#include "access.h"
#include "calls.h"
#include "clock.h"
#include "descriptors.h"
#include "signal.h"

#define WATCHES 8192
#define EPOLL_CTL_DEL 2
#define ONE_SHOT (1U << 30)
#define ALWAYS_REPORTED 0x18U /* EPOLLERR and EPOLLHUP */

struct event {
	uint32_t events, padding;
	uint32_t data[2];
};

static struct watch {
	uint32_t serial; /* 0 while it is free */
	uint32_t set, descriptor;
	struct event event;
	bool is_spent;
} watches[WATCHES];
static uint32_t used, last_serial;

void rt_epoll_forget_locked(uint32_t first, uint32_t last)
{
	for (uint32_t i = 0; i < used; i++)
		if (watches[i].set - first <= last - first ||
		    watches[i].descriptor - first <= last - first)
			watches[i].serial = 0;
}

void rt_epoll_forget(uint32_t first, uint32_t last)
{
	if (!__atomic_load_n(&used, __ATOMIC_RELAXED) || first > last)
		return;
	rt_lock();
	rt_epoll_forget_locked(first, last);
	rt_unlock();
}

/* The watch, or else a free one, or else WATCHES. */
static uint32_t find_locked(uint32_t set, uint32_t descriptor)
{
	uint32_t free = used;

	for (uint32_t i = 0; i < used; i++) {
		if (!watches[i].serial)
			free = i;
		else if (watches[i].set == set &&
			 watches[i].descriptor == descriptor)
			return i;
	}
	return free;
}

/* epoll_ctl(set, operation, descriptor, event) */
int32_t rt_epoll_ctl(struct rt_thread *thread, const uint32_t *args)
{
	struct watch watch = { 0, args[0], args[2], { 0 }, false };
	int32_t result = -ENOSPC;
	uint32_t i;

	if (args[1] != EPOLL_CTL_DEL && !rt_get(watch.event, args[3]))
		return -EFAULT;
	rt_lock();
	i = find_locked(args[0], args[2]);
	if (i < WATCHES) {
		const uint32_t serial = watches[i].serial ?: ++last_serial ?: 1;
		const struct event ticket = { watch.event.events,
					      0,
					      { i, serial } };

		result = rt_host(epoll_ctl, args[0], args[1], args[2],
				 rt_send(thread, &ticket, sizeof(ticket)));
		watch.serial = args[1] == EPOLL_CTL_DEL ? 0 : serial;
		/* The app frees its data after a removal, whatever Linux says. */
		if (result >= 0 || !watch.serial) {
			watches[i] = watch;
			used = HAL_MAX(used, i + 1);
		}
	}
	rt_unlock();
	return HAL_MIN(result, 0);
}

static int32_t redeem(uint32_t set, uint32_t to, uint32_t from, uint32_t count)
{
	int32_t ready = 0;

	rt_lock();
	for (struct event event; count-- && ready >= 0; from += sizeof(event)) {
		struct watch *watch;

		if (!rt_get(event, from) || event.data[0] >= used)
			continue;
		watch = &watches[event.data[0]];
		if (!watch->serial || watch->serial != event.data[1] ||
		    watch->set != set || watch->is_spent)
			continue;
		watch->is_spent = watch->event.events & ONE_SHOT;
		event = (struct event){
			event.events & (watch->event.events | ALWAYS_REPORTED),
			0,
			{ watch->event.data[0], watch->event.data[1] },
		};
		ready = rt_put(to + (uint32_t)ready * sizeof(event), event) ?
				ready + 1 :
				-EFAULT;
	}
	rt_unlock();
	return ready;
}

/* epoll_wait(set, events, most, timeout), and with a mask and its size after. */
int32_t rt_epoll_wait(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const uint32_t most =
		HAL_MIN(args[2], RT_MOST_DATA / sizeof(struct event));
	const uint32_t events = rt_reserve(thread, most * sizeof(struct event));
	uint32_t mask = 0;
	int32_t result = (int32_t)args[2] > 0 ? 0 : -EINVAL;

	if (!result && number != __NR_epoll_wait)
		result = rt_begin_masked(thread, args[4], args[5], &mask);
	if (result)
		return result;
	result = rt_forward_as_listed(thread,
				      RT_ARGS(args[0], events, most, args[3],
					      mask, sizeof(thread->mask)));
	if (result > (int32_t)most)
		rt_lied(number);
	if (rt_end_masked(thread, result) <= 0)
		return result;
	/* If every ticket was void, nothing has happened yet. */
	return redeem(args[0], args[1], events, (uint32_t)result) ?:
		       RM_SHIELD_RESTART;
}
