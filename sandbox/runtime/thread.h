/* SPDX-License-Identifier: BSD-2-Clause */
/* The beginnings and ends of threads and processes. */
#ifndef RT_THREAD_H
#define RT_THREAD_H

#include "runtime.h"

/* thread.c */
void rt_first_thread_begin(struct rt_thread *thread);
void rt_thread_begin(struct rt_thread *thread);
void rt_fork_begin(struct rt_thread *thread);
void rt_end_process(struct rt_thread *thread, uint32_t wait_status)
	__attribute__((noreturn));

/* futex.c */
void rt_futex_wake(uint32_t address);
/* Marks each robust mutex that the thread holds, and wakes a waiter. */
void rt_futex_abandon(const struct rt_thread *thread);
/* For a thread that has been ended, perhaps while it waited. */
void rt_futex_leave_locked(struct rt_thread *thread);
void rt_futex_forget(void);

#endif
