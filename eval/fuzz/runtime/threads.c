// SPDX-License-Identifier: BSD-2-Clause
/*
 * Each of the app's threads is a coroutine, so that one can wait in Linux while
 * another runs. The linker sends the runtime's use of its lock through here.
 */
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <ucontext.h>

#include "harness.h"

#define STACK_SIZE 0x20000

#if !__has_feature(address_sanitizer)
#define __sanitizer_start_switch_fiber(...) ((void)0)
#define __sanitizer_finish_switch_fiber(...) ((void)0)
#endif

void __real_rt_lock(void), __real_rt_unlock(void);
void __wrap_rt_lock(void), __wrap_rt_unlock(void);

struct thread threads[THREADS], *self;
bool input_has_ended;

static struct coroutine {
	ucontext_t context;
	const void *stack;
	size_t size;
} coroutines[THREADS], scheduler;
static uint8_t stacks[THREADS][STACK_SIZE] KEPT;
static const struct thread *lock_holder;

/* Not swapcontext(), at which the sanitizer forgets a stack's red zones. */
static void switch_to(struct coroutine *to, struct coroutine *from)
{
	volatile bool has_left = false;

	getcontext(&from->context);
	if (!has_left) {
		has_left = true;
		__sanitizer_start_switch_fiber(NULL, to->stack, to->size);
		setcontext(&to->context);
	}
	__sanitizer_finish_switch_fiber(NULL, NULL, NULL);
}

static void begin(void)
{
	__sanitizer_finish_switch_fiber(NULL, &scheduler.stack,
					&scheduler.size);
	app_run();
}

void thread_start(struct thread *thread, enum rm_shield_upcall why)
{
	thread->exists = true;
	thread->number = thread - threads;
	thread->id = kernel_new_id();
	thread->first_upcall = why;
	coroutines[thread->number].stack = NULL;
}

void thread_run(struct thread *thread)
{
	struct coroutine *its = &coroutines[thread->number];
	uint8_t *stack = stacks[thread->number];

	if (!its->stack) {
		ASAN_UNPOISON_MEMORY_REGION(stack, STACK_SIZE);
		its->stack = stack;
		its->size = STACK_SIZE;
		getcontext(&its->context);
		its->context.uc_stack = (stack_t){ stack, 0, STACK_SIZE };
		makecontext(&its->context, begin, 0);
	}
	self = thread;
	switch_to(its, &scheduler);
}

void thread_yield(void)
{
	switch_to(&scheduler, &coroutines[self->number]);
}

void thread_end(void)
{
	RULE(lock_holder != self);
	self->exists = false;
	thread_yield();
	abort();
}

void end_input(void)
{
	input_has_ended = true;
	thread_yield();
	abort();
}

bool thread_is_alone(void)
{
	for (struct thread *other = threads; other < threads + THREADS; other++)
		if (other->exists && other != self)
			return false;
	return true;
}

void upcall(enum rm_shield_upcall why, uint32_t linux_stack)
{
	self->read.count = 0;
	rt_upcall(why, &self->block, linux_stack, self->number);
	RULE(lock_holder != self);
}

void __wrap_rt_lock(void)
{
	RULE(lock_holder != self);
	__real_rt_lock();
	RULE(!lock_holder);
	lock_holder = self;
}

void __wrap_rt_unlock(void)
{
	RULE(lock_holder == self);
	lock_holder = NULL;
	__real_rt_unlock();
}
