/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The shield's runtime: unprivileged code in each shielded process, between the
 * app and Linux. It believes the app, whose memory it shares, and never Linux.
 *
 * An address is a number here, so that nothing but access.h can follow it. A
 * function that returns int32_t returns what a system call would.
 */
#ifndef RT_RUNTIME_H
#define RT_RUNTIME_H

#include <asm-generic/errno.h>
#include <asm/unistd.h>
#include <hal/defence.h>
#include <hal/util.h>

#include "machine.h"

#define RT_PAGE 4096U
#define RT_PAGE_UP(size) (((size) + RT_PAGE - 1) & -RT_PAGE)
#define RT_THUMB (1U << 5)
#define RT_SIGNALS 64

struct rt_action {
	uint32_t handler, flags, restorer;
	uint32_t mask[2];
};

struct rt_signal_stack {
	uint32_t base, flags, size;
};

struct rt_thread {
	struct rm_shield_thread *block;
	/* Its bounce area, and the first byte of that which this call has not used. */
	uint32_t bounce, bounce_next;
	unsigned int number;
	/* Set if the call must leave the app's registers as they now are. */
	bool has_returned;
	/* The library is at work: see RM_SHIELD_MEANT. */
	bool is_meant;

	/* thread.c, under the lock. The id is 0 unless it lives. */
	uint32_t id;
	uint32_t clear_id_at, robust_list;
	/* A child of vfork() shares the memory, but not descriptors or handlers. */
	bool is_vforked;
	struct rt_thread *parent; /* until either has learnt its id */
	struct rt_birth {
		uint32_t flags, parent_id_at, child_id_at, id;
	} birth; /* of the thread that it is making */
	struct rt_fp fp; /* what a new thread or process starts with */

	/* futex.c, under the lock. The address is 0 unless it waits. */
	uint32_t waits_at, wait_bits;
	uint32_t then_locks; /* a mutex, or 0 */
	struct rt_thread *next_waiter;

	/* signal.c. A call such as ppoll() has a mask of its own meanwhile. */
	uint64_t mask, call_mask;
	bool has_call_mask;
	struct rt_signal_stack signal_stack;
	struct rt_action own_actions[RT_SIGNALS]; /* if it is vforked */
};

extern struct rt_thread rt_threads[RM_SHIELD_THREADS];

/* `args` are the app's r0 to r5. */
typedef int32_t rt_handler(struct rt_thread *thread, const uint32_t *args);

static inline uint32_t rt_call_number(const struct rt_thread *thread)
{
	return thread->block->app.r[7];
}

#define RT_ARGS(...) ((const uint32_t[6]){ __VA_ARGS__ })
#define rt_monitor(call, ...) rt_tell_monitor(call, RT_ARGS(__VA_ARGS__))

static inline uint32_t rt_tell_monitor(enum rm_shield_call call,
				       const uint32_t args[6])
{
	return (uint32_t)rt_call(call, args, 0);
}

/* host.c. Both refuse a result that is negative and is no error. */
/* For the app. It gives way to a signal, with RM_SHIELD_RESTART. */
int32_t rt_ask(uint32_t number, const uint32_t args[6]);
/* For the runtime itself, which no signal may keep from its call. */
int32_t rt_insist(uint32_t number, const uint32_t args[6]);
#define rt_host(name, ...) rt_insist(__NR_##name, RT_ARGS(__VA_ARGS__))
/* Ends the app: Linux's answer to this call cannot be true. */
void rt_lied(uint32_t number) __attribute__((noreturn));
/* Returns the result of a call that can only be 0 or an error. */
int32_t rt_zero_or_error(uint32_t number, int32_t result);
/* Leaves a note for rushmore-status, and returns -ENOSYS. */
int32_t rt_unlisted(uint32_t number, uint32_t request);
extern uint32_t rt_last_unlisted;

/* dispatch.c: the thread's call, as table.c lists it, with these arguments. */
rt_handler rt_perform;

/* lock.c: the runtime's one lock. It is not held while a call blocks. */
void rt_lock(void);
void rt_unlock(void);

/* random.c */
void rt_random_seed(const uint8_t seed[32]);
void rt_random_locked(void *to, uint32_t size);
int32_t rt_random_out(uint32_t to, uint32_t size);

/* start.c */
void rt_start(struct rt_thread *thread, uint32_t linux_stack);
/* arguments.c. Fills a new stack that ends at `top`, and returns its pointer. */
#define RT_STACK_SIZE (8U << 20)
#define RT_STRINGS_SIZE (4U << 20)
struct rt_program {
	uint32_t headers, header_count;
	uint32_t interpreter; /* where it is loaded, or 0 */
};

uint32_t rt_build_stack(uint32_t top, uint32_t linux_stack,
			const struct rm_shield_start *start,
			const struct rt_program *program);

/* crash.c. In a dev firmware it says where, on the app's standard error. */
void rt_crash(struct rt_thread *thread, uint32_t signal, uint32_t address)
	__attribute__((noreturn));

#endif
