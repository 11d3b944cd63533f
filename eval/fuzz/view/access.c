// SPDX-License-Identifier: BSD-2-Clause
/* The runtime's ways to memory, and the rules on what it writes. */
#include "model.h"

static uint32_t reach(uint32_t address, uint32_t size, uint32_t right)
{
	if (!size)
		return 0;
	RULE((uint64_t)address + size <= RM_USER_END);
	if (address >= RM_SHIELD_SHARED_START && !kernel_meddle(address, size))
		return 0;
	return memory_reach(address, size, right);
}

static void check_sending(uint32_t to, const void *bytes, uint32_t size)
{
	const uint32_t notes_end = RM_SHIELD_NOTES + RM_SHIELD_NOTES_SIZE;
	const bool leaks_nothing =
		leave.to_send_secrets || !has_marker(bytes, size, 4);
	const bool spares_the_notes =
		to >= notes_end || to + size <= RM_SHIELD_NOTES ||
		(to == RM_SHIELD_NOTES && to + size <= notes_end);
	const bool spares_its_parents_requests = is_bounce(to) || has_session();

	RULE(leaks_nothing);
	RULE(spares_the_notes);
	RULE(spares_its_parents_requests);
}

/* What is above the app's own data is judged by what it then holds. */
static void store(uint32_t to, const void *bytes, uint32_t size)
{
	const bool app_named_it =
		to >= APP_END || ranges_hold(&self->call.outputs, to, size);

	if (!size)
		return;
	RULE(app_named_it);
	if (to >= RM_SHIELD_SHARED_START)
		check_sending(to, bytes, size);
	memory_put(to, bytes, size);
}

bool rt_raw_read(void *to, uint32_t from, uint32_t size)
{
	const uint32_t reached = reach(from, size, RM_SHIELD_READ);

	memory_get(to, from, reached);
	return reached == size;
}

bool rt_raw_write(uint32_t to, const void *from, uint32_t size)
{
	const uint32_t reached = reach(to, size, RM_SHIELD_WRITE);

	store(to, from, reached);
	return reached == size;
}

bool rt_raw_move(uint32_t to, uint32_t from, uint32_t size)
{
	const uint32_t readable = reach(from, size, RM_SHIELD_READ);
	const uint32_t reached = reach(to, readable, RM_SHIELD_WRITE);
	uint8_t bytes[PAGE];

	for (uint32_t done = 0, part; done < reached; done += part) {
		part = HAL_MIN(reached - done, sizeof(bytes));
		memory_get(bytes, from + done, part);
		store(to + done, bytes, part);
	}
	return reached == size;
}

bool rt_raw_exchange(uint32_t address, uint32_t *expected, uint32_t wanted)
{
	(void)address, (void)expected, (void)wanted;
	broken("the app has a futex");
}
