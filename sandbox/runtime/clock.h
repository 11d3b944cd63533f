/* SPDX-License-Identifier: BSD-2-Clause */
/* The monotonic clock, which is the secure timer's, and times as calls pass them. */
#ifndef RT_CLOCK_H
#define RT_CLOCK_H

#include "runtime.h"

/* The size of a time, with 32-bit seconds and with 64-bit. */
#define RT_TIME32 8
#define RT_TIME64 16
#define RT_NEVER INT64_MAX

#define RT_CLOCK_REALTIME 0
#define RT_CLOCK_MONOTONIC 1
#define RT_ABSOLUTE 1U

/* As Linux's 64-bit time is laid out. */
struct rt_time {
	int64_t seconds;
	uint32_t ns, zero;
};

/* The calls with 64-bit times came together, and last. */
static inline uint32_t rt_time_size(const struct rt_thread *thread)
{
	return rt_call_number(thread) >= __NR_clock_gettime64 ? RT_TIME64 :
								RT_TIME32;
}

/* 0, -EFAULT or -EINVAL. */
int32_t rt_read_time(struct rt_time *time, uint32_t from, uint32_t size);
bool rt_write_time(uint32_t to, struct rt_time time, uint32_t size);

/* In nanoseconds, up to RT_NEVER. */
int64_t rt_ns(struct rt_time time);
struct rt_time rt_time_of(int64_t ns);
int64_t rt_after(int64_t start, int64_t ns);

bool rt_is_monotonic(uint32_t clock);
int64_t rt_now(void);
/* What it read when the secure timer read this. */
int64_t rt_clock_at(uint64_t secure_ns);
/* What Linux says its monotonic clock reads. */
int64_t rt_linux_now(struct rt_thread *thread);
void rt_clock_start(struct rt_thread *thread);

/* timers.c. False if the app has no such timer. */
bool rt_timer_value(uint32_t id, uint32_t *value);
void rt_timers_forget(void);

#endif
