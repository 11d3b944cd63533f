// SPDX-License-Identifier: BSD-2-Clause
#include "access.h"

#define PIECE 256U

bool rt_zero(uint32_t to, uint32_t size)
{
	static const uint32_t zeros[PIECE / sizeof(uint32_t)];

	for (uint32_t done = 0; done < size; done += PIECE)
		if (!rt_write(to + done, zeros, HAL_MIN(size - done, PIECE)))
			return false;
	return true;
}

int32_t rt_move_string(uint32_t to, uint32_t from, uint32_t room)
{
	for (uint32_t done = 0; done < room;) {
		char piece[PIECE / 4];
		/* An aligned piece lies in one page, so it faults only if the string does. */
		uint32_t size = sizeof(piece) - (from + done) % sizeof(piece);
		uint32_t used = 0;

		size = HAL_MIN(size, room - done);
		if (!rt_read(piece, from + done, size))
			return -EFAULT;
		while (used < size && piece[used++])
			;
		if (!rt_write(to + done, piece, used))
			return -EFAULT;
		done += used;
		if (!piece[used - 1])
			return (int32_t)done;
	}
	return -ENAMETOOLONG;
}

uint32_t rt_length(const char *text)
{
	uint32_t length = 0;

	while (text[length])
		length++;
	return length;
}

int rt_compare(const void *a, const void *b, uint32_t size)
{
	const uint8_t *ours = a, *theirs = b;

	for (uint32_t i = 0; i < size; i++)
		if (ours[i] != theirs[i])
			return ours[i] - theirs[i];
	return 0;
}

uint32_t rt_reserve(struct rt_thread *thread, uint32_t size)
{
	uint32_t start = (thread->bounce_next + 7) & -8U;

	if (size > thread->bounce + RM_SHIELD_BOUNCE_SIZE - start)
		return 0;
	thread->bounce_next = start + size;
	return start;
}

uint32_t rt_send(struct rt_thread *thread, const void *bytes, uint32_t size)
{
	uint32_t address = rt_reserve(thread, size);

	/* As a null pointer it would mean something else to Linux. */
	if (!address || !rt_write(address, bytes, size))
		rt_lied(rt_call_number(thread));
	return address;
}
