// SPDX-License-Identifier: BSD-2-Clause
/* When Linux answers, and when it sends a signal. */
#include <linux/futex.h>

#include "harness.h"

/* It may keep the runtime asking for ever, which is only a denial of service. */
#define MOST_CALLS_A_STEP 48

static unsigned int calls;

void kernel_begin_step(void)
{
	calls = 0;
	kernel_choose_mood();
}

void kernel_end_step(const struct thread *thread)
{
	futexes_note_wakes(thread);
}

static bool is_futex(const struct form *form)
{
	return form->number == __NR_futex || form->number == __NR_futex_time64;
}

static bool sleeps(const struct form *form)
{
	return form->number == __NR_rt_sigsuspend ||
	       form->number == __NR_sched_yield ||
	       form->number == __NR_exit_group ||
	       (is_futex(form) &&
		(form->key == FUTEX_WAIT || form->key == FUTEX_WAIT_BITSET));
}

/* The app's records are settled when a call returns, so none waits in these. */
static bool may_wait(const struct form *form)
{
	return form->number != __NR_rt_sigprocmask &&
	       form->number != __NR_rt_sigaction &&
	       !(is_futex(form) && form->key == FUTEX_WAKE);
}

static int32_t outcome(const struct form *form, const uint32_t *args)
{
	const bool cannot_fail = form->result.kind == 'Z' || !step_number;

	if (!self->block.signal_waits && ONE_IN(sleeps(form) ? 3 : 16)) {
		signals_describe(RM_SHIELD_BOUNCE(self->number), any_signal());
		self->block.signal_waits = true;
		if (!cannot_fail && ONE_IN(2))
			return ANY_OF(-EINTR, -EINTR, RM_SHIELD_RESTART);
	}
	if (!cannot_fail && (form->result.kind == 'e' || ONE_IN(12)))
		return -ANY_OF(EAGAIN, EBADF, ENOMEM, ETIMEDOUT, ESPIPE, EINTR);
	return answer(form, args);
}

uint32_t kernel_call(uint32_t number, const uint32_t *args)
{
	const bool arguments_leak_nothing =
		!has_marker(args, 6 * sizeof(*args), 4);
	struct form form;
	int32_t result;

	RULE(arguments_leak_nothing);
	if (number == RM_SHIELD_UNLISTED)
		return 0;
	RULE(signature_find(&form, number, args));
	if (++calls > MOST_CALLS_A_STEP)
		end_input();
	if (!thread_is_alone() && may_wait(&form) &&
	    (sleeps(&form) || ONE_IN(4))) {
		self->call.has_waited = true;
		thread_yield();
	}
	secure_time += ANY_OF(1000, 1000, 100000, SECOND);
	result = outcome(&form, args);
	self->read.count = 0;
	if (kernel_lies())
		result = kernel_lie(result);
	/* The app starts with the streams that Linux says it has. */
	if (!step_number && number == __NR_fcntl64 && result >= 0)
		descriptors_opened(args[0]);
	return result;
}
