// SPDX-License-Identifier: BSD-2-Clause
/* When Linux answers, when it sends a signal, and how it lies. */
#include <linux/futex.h>

#include "harness.h"

/* It may keep the runtime asking for ever, which is only a denial of service. */
#define MOST_CALLS_A_STEP 48
#define FIRST_ID 100

bool kernel_has_lied;
static bool may_lie;
static unsigned int calls, accesses_to_meddling, ids;

void kernel_begin_step(void)
{
	const uint8_t mood = fuzz_byte(step);

	calls = 0;
	may_lie = mood >= 216;
	accesses_to_meddling = mood >= 200 && mood < 216 ? 1 + mood % 8 : 0;
}

bool kernel_lies(void)
{
	const bool lies = may_lie && ONE_IN(3);

	kernel_has_lied |= lies;
	return lies;
}

static void spoil(uint32_t address, uint32_t size)
{
	uint8_t bytes[128];

	size = HAL_MIN(size, sizeof(bytes));
	memory_get(bytes, address, size);
	fuzz_spoil(step, bytes, size);
	for (uint32_t i = 0; i < size; i++)
		bytes[i] ^= bytes[i] == MARKER;
	memory_put(address, bytes, size);
}

void kernel_spoil(uint32_t address, uint32_t size)
{
	if (kernel_lies())
		spoil(address, size);
}

bool kernel_meddle(uint32_t address, uint32_t size)
{
	if (!accesses_to_meddling || --accesses_to_meddling)
		return true;
	kernel_has_lied = true;
	spoil(address, size);
	return ONE_IN(2);
}

uint32_t kernel_new_id(void)
{
	return FIRST_ID + ids++;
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

static int32_t lie(int32_t truth)
{
	if (ONE_IN(4))
		return fuzz_number(step);
	return ANY_OF(truth + 1U, truth + 1U, truth - 1U, truth + PAGE, 0, 1, 3,
		      FIRST_ID, APP_DATA, INT32_MAX, -EINTR, -ETIMEDOUT, -134,
		      RM_SHIELD_RESTART);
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
		result = lie(result);
	/* The app starts with the streams that Linux says it has. */
	if (!step_number && number == __NR_fcntl64 && result >= 0)
		descriptors_opened(args[0]);
	return result;
}
