// SPDX-License-Identifier: BSD-2-Clause
/* The runtime's ways to memory, and the rules on what it reads and writes. */
#include "harness.h"

/* The runtime only hands this word back to Linux, to wait for its lock. */
#define LOCK_WORD (RM_SHIELD_BOUNCE(0) + 132)

static uint32_t reach(uint32_t address, uint32_t size, uint32_t right)
{
	const bool spares_the_runtime = (uint64_t)address + size <= RM_USER_END;

	if (!size)
		return 0;
	RULE(spares_the_runtime);
	if ((is_bounce(address) || address >= LINUX_STACK) &&
	    !kernel_meddle(address, size))
		return 0;
	return memory_reach(address, size, right);
}

static uint32_t reach_to_read(uint32_t from, uint32_t size)
{
	size = reach(from, size, RM_SHIELD_READ);
	if (size && is_bounce(from) && from != LOCK_WORD) {
		const bool is_read_once =
			!ranges_overlap(&self->read, from, size);

		RULE(is_read_once);
		ranges_add(&self->read, from, size);
	}
	return size;
}

static void check_output(uint32_t to, const void *bytes, uint32_t size)
{
	struct call *call = &self->call;
	const bool app_named_it = ranges_hold(&call->outputs, to, size) ||
				  futexes_are_lent(to, size) ||
				  (call->form.number == __NR_mmap2 &&
				   mappings_are_free(to, size));

	RULE(app_named_it);
	if (call->is_random) {
		RULE(random_is_fresh(bytes, size));
		call->random_bytes += size;
	}
}

static void store(uint32_t to, const void *bytes, uint32_t size, bool may_mark)
{
	if (!size)
		return;
	if (is_bounce(to)) {
		const bool leaks_nothing =
			may_mark ||
			!has_marker(bytes, size, self->call.is_flat ? 1 : 4);

		RULE(leaks_nothing);
	} else {
		check_output(to, bytes, size);
	}
	memory_put(to, bytes, size);
}

bool rt_raw_read(void *to, uint32_t from, uint32_t size)
{
	const uint32_t reached = reach_to_read(from, size);

	memory_get(to, from, reached);
	return reached == size;
}

bool rt_raw_write(uint32_t to, const void *from, uint32_t size)
{
	const uint32_t reached = reach(to, size, RM_SHIELD_WRITE);

	store(to, from, reached, false);
	return reached == size;
}

bool rt_raw_move(uint32_t to, uint32_t from, uint32_t size)
{
	const uint32_t readable = reach_to_read(from, size);
	const uint32_t reached = reach(to, readable, RM_SHIELD_WRITE);
	const bool sends_only_inputs =
		!reached || to < RM_SHIELD_SHARED_START ||
		from >= RM_SHIELD_SHARED_START ||
		ranges_hold(&self->call.inputs, from, reached);
	uint8_t bytes[PAGE];

	RULE(sends_only_inputs);
	for (uint32_t done = 0, part; done < reached; done += part) {
		part = HAL_MIN(reached - done, sizeof(bytes));
		memory_get(bytes, from + done, part);
		/* The large buffer holds whatever other calls have left there. */
		store(to + done, bytes, part, from >= LARGE_BUFFER);
	}
	return reached == size;
}

bool rt_raw_exchange(uint32_t address, uint32_t *expected, uint32_t wanted)
{
	uint32_t was;

	RULE(address % sizeof(was) == 0);
	if (!reach(address, sizeof(was), RM_SHIELD_WRITE))
		return false;
	was = peek(address);
	if (was == *expected)
		store(address, &wanted, sizeof(wanted), false);
	/* A robust mutex's owner has ended, and a waiter is owed a wake. */
	if (was == *expected && self->call.form.number != __NR_futex &&
	    self->call.form.number != __NR_futex_time64)
		self->wakes = UINT32_MAX;
	*expected = was;
	return true;
}
