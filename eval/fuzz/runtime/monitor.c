// SPDX-License-Identifier: BSD-2-Clause
/* The monitor's services, and the registers. */
#include <stdlib.h>

#include "harness.h"

uint64_t secure_time;

static uint32_t spawn(bool has_gate)
{
	for (struct thread *child = threads; child < threads + THREADS;
	     child++) {
		if (child->exists)
			continue;
		/* Either of the two may store the child's id. */
		*child = (struct thread){ .is_vforked = !has_gate,
					  .call = self->call };
		signals_inherit(child);
		thread_start(child, RM_UPCALL_SPAWNED);
		return 1 << RM_SHIELD_NUMBER_BITS | child->number;
	}
	return 0;
}

/* There is one copy of memory, so an input goes on as the parent or the child. */
static uint32_t fork_process(void)
{
	if (ONE_IN(2))
		return ANY_OF(RM_OK, RM_OK, RM_BUSY, RM_FULL);
	self->block.signal_waits = false;
	for (unsigned int i = 0; i < THREADS; i++)
		threads[i].exists = false;
	random_fork();
	thread_start(self, RM_UPCALL_FORKED);
	thread_yield();
	abort();
}

static void __attribute__((noreturn)) end_process(bool blames_linux)
{
	const bool believes_the_truth = !blames_linux || kernel_has_lied;

	RULE(believes_the_truth);
	end_input();
}

uint64_t rt_call(enum rm_shield_call call, const uint32_t args[6],
		 uint32_t number)
{
	switch (call) {
	case RM_SHIELD_HOST_OR_SIGNAL:
		if (self->block.signal_waits)
			return (uint32_t)RM_SHIELD_RESTART;
		return kernel_call(number, args);
	case RM_SHIELD_HOST:
		return kernel_call(number, args);
	case RM_SHIELD_HOST_AND_END:
		RULE(!has_marker(args, 6 * sizeof(*args), 4));
		thread_end();
	case RM_SHIELD_PROTECT ... RM_SHIELD_SWAP:
		return memory_change(call, args);
	case RM_SHIELD_TIME:
		return secure_time += 500;
	case RM_SHIELD_SPAWN:
		return spawn(args[0]);
	case RM_SHIELD_END_THREAD:
		RULE(args[0] < THREADS && args[0] != self->number);
		if (ONE_IN(4))
			return RM_BUSY;
		threads[args[0]].exists = false;
		return RM_OK;
	case RM_SHIELD_FORK:
		return fork_process();
	case RM_SHIELD_END_FORK:
		return RM_OK;
	case RM_SHIELD_EXIT:
		end_process(args[1]);
	default:
		broken("the monitor has such a call");
	}
}

void rt_fp_save(struct rt_fp *fp)
{
	memcpy(fp->d, self->fp.d, sizeof(fp->d));
	fp->fpscr = self->fp.fpscr;
}

void rt_fp_load(const struct rt_fp *fp)
{
	self->fp = *fp;
}

struct rm_shield_thread *rt_block_of(unsigned int number)
{
	return &threads[number].block;
}

uint32_t rt_default_restorer(bool has_info)
{
	return RM_SHIELD_RUNTIME + 0x100 + 8 * has_info;
}

/* Nothing is ever touched here. The view's fuzzer has touches. */
void rt_call_for_four(uint32_t argument, void *results,
		      enum rm_shield_call call)
{
	(void)argument;
	RULE(call == RM_SHIELD_TOUCH);
	memset(results, 0, 4 * sizeof(uint32_t));
}
