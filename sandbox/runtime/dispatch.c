// SPDX-License-Identifier: BSD-2-Clause
/* From the monitor to the part of the runtime whose turn it is. */
#include "access.h"
#include "calls.h"
#include "regions.h"
#include "signal.h"
#include "thread.h"
#include "view/view.h"

#define ARM_CACHEFLUSH 0x0f0002
#define ARM_SET_TLS 0x0f0005
#define ARM_GET_TLS 0x0f0006

struct rt_thread rt_threads[RM_SHIELD_THREADS];

static int32_t private_call(struct rt_thread *thread, uint32_t number)
{
	struct rm_shield_thread *block = thread->block;

	switch (number) {
	case ARM_SET_TLS:
		block->tls = block->app.r[0];
		return 0;
	case ARM_GET_TLS:
		return (int32_t)block->tls;
	case ARM_CACHEFLUSH: /* Its code never changes. */
		return 0;
	case RM_SHIELD_MEANT:
		thread->is_meant = block->app.r[0];
		return 0;
	default:
		return rt_unlisted(number, 0);
	}
}

static inline __attribute__((always_inline)) int32_t
perform(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const struct rt_listing *listed =
		&rt_table[number < RT_CALLS ? number : 0];

	if (listed->handler)
		return listed->handler(thread, args);
	if (listed->has_shape)
		return rt_forward(thread, number, &listed->shape, args);
	return private_call(thread, number);
}

int32_t rt_perform(struct rt_thread *thread, const uint32_t *args)
{
	return perform(thread, args);
}

static void system_call(struct rt_thread *thread, struct rm_shield_regs *app)
{
	int32_t result;

	thread->bounce_next = thread->bounce + RT_ARGUMENTS;
	result = rt_has_view ? rt_view_call(thread, app->r) :
			       perform(thread, app->r);
	if (thread->has_returned)
		thread->has_returned = false;
	else if (result == RM_SHIELD_RESTART)
		app->pc -= app->cpsr & RT_THUMB ? 2 : 4;
	else
		app->r[0] = (uint32_t)result;
}

/* A thread comes with only the last page of its block. The first is a guard. */
static void __attribute__((noinline))
begin(enum rm_shield_upcall why, struct rm_shield_thread *block,
      uint32_t linux_stack, unsigned int number)
{
	const uint32_t start = RM_SHIELD_BLOCKS + number * RM_SHIELD_BLOCK_SIZE;
	struct rt_thread *thread = &rt_threads[number];

	rt_protect(start + RT_PAGE, start + RM_SHIELD_BLOCK_SIZE - RT_PAGE,
		   RM_SHIELD_WRITE);
	if (why == RM_UPCALL_START) {
		rt_protect(RM_SHIELD_START_PAGE, RM_SHIELD_BLOCKS,
			   RM_SHIELD_WRITE);
		thread->block = block;
		thread->bounce = RM_SHIELD_BOUNCE(0);
		rt_start(thread, linux_stack);
	} else if (why == RM_UPCALL_SPAWNED) {
		rt_thread_begin(thread);
	} else {
		rt_fork_begin(thread);
	}
}

void rt_upcall(enum rm_shield_upcall why, struct rm_shield_thread *block,
	       uint32_t linux_stack, unsigned int number)
{
	struct rt_thread *thread = &rt_threads[number];

	if (why == RM_UPCALL_SYSCALL)
		system_call(thread, &block->app);
	else if (why == RM_UPCALL_SIGNAL)
		rt_take_signal(thread);
	else if (why != RM_UPCALL_FAULT)
		begin(why, block, linux_stack, number);
	else if (!rt_screen_takes_fault(&block->fault))
		rt_take_fault(thread);
}
