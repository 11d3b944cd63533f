// SPDX-License-Identifier: BSD-2-Clause
/* Carries a call's arguments to Linux by their shape, and its results back. */
#include "access.h"
#include "calls.h"
#include "clock.h"
#include "descriptors.h"

#define LONGEST_PATH 4096
#define LONGEST_OPTION 0x8000U
#define US_PER_SECOND 1000000
#define AF_UNIX 1
#define AF_INET 2

struct crossing {
	struct rt_thread *thread;
	uint32_t number;
	const uint32_t *ours;
	uint32_t theirs[6];
	/* The counted argument's count, or the sized one's size. */
	uint32_t count, size;
};

static int32_t send_string(struct rt_thread *thread, uint32_t from,
			   uint32_t room, uint32_t *sent)
{
	int32_t size;

	*sent = rt_reserve(thread, 0);
	room = HAL_MIN(room, thread->bounce + RM_SHIELD_BOUNCE_SIZE - *sent);
	size = rt_move_string(*sent, from, room);
	if (size < 0)
		return size;
	thread->bounce_next += (uint32_t)size;
	return 0;
}

static int32_t send_strings(struct rt_thread *thread, uint32_t from,
			    uint32_t *sent)
{
	uint32_t count = 0, string;

	do
		if (!rt_get(string, from + count++ * sizeof(string)))
			return -EFAULT;
	while (string);
	*sent = rt_reserve(thread, count * sizeof(string));
	if (!*sent)
		return -E2BIG;
	for (uint32_t i = 0; i < count; i++) {
		int32_t error = 0;

		string = 0;
		if (i + 1 < count && rt_get(string, from + i * sizeof(string)))
			error = send_string(thread, string, UINT32_MAX,
					    &string);
		if (error)
			return error == -ENAMETOOLONG ? -E2BIG : error;
		rt_put(*sent + i * sizeof(string), string);
	}
	return 0;
}

/* Programs leave the unused end of an address as they found it. */
int32_t rt_send_address(struct rt_thread *thread, uint32_t from, uint32_t size,
			uint32_t *sent)
{
	uint8_t address[RT_LONGEST_ADDRESS + 1] = { 0 };
	uint32_t used = size;

	if (size > RT_LONGEST_ADDRESS)
		return -EINVAL;
	if (!rt_read(address, from, size))
		return -EFAULT;
	if (address[0] == AF_INET)
		used = HAL_MIN(size, 8U);
	else if (address[0] == AF_UNIX && address[2])
		for (used = 2; address[used]; used++)
			;
	memset(address + used, 0, size - used);
	*sent = rt_send(thread, address, size);
	return 0;
}

static int32_t send_times(struct crossing *x, struct rt_argument arg,
			  uint32_t from, uint32_t *sent)
{
	uint32_t words[8];

	if (!rt_read(words, from, arg.count * arg.size))
		return -EFAULT;
	/* Half of a 64-bit time's nanoseconds is padding. */
	if (arg.size == RT_TIME64)
		words[3] = words[7] = 0;
	*sent = rt_send(x->thread, words, arg.count * arg.size);
	return 0;
}

static int32_t send_counted(struct crossing *x, struct rt_argument arg,
			    uint32_t from, uint32_t *sent)
{
	x->count = x->ours[arg.count];
	if (arg.size == 1 && rt_is_shared(from, x->count))
		return 0;
	if ((uint64_t)x->count * arg.size > RT_MOST_DATA)
		x->count = RT_MOST_DATA / arg.size;
	x->theirs[arg.count] = x->count;
	/* The copy is quickest between addresses that are aligned alike. */
	*sent = rt_reserve(x->thread, x->count * arg.size + 3) + from % 4;
	return arg.kind == RT_OUT_COUNTED ||
			       rt_move(*sent, from, x->count * arg.size) ?
		       0 :
		       -EFAULT;
}

static int32_t send_sized(struct crossing *x, unsigned int i)
{
	if (!rt_get(x->size, x->ours[i + 1]))
		return -EFAULT;
	if ((int32_t)x->size < 0)
		return -EINVAL;
	x->size = HAL_MIN(x->size, LONGEST_OPTION);
	x->theirs[i] = rt_reserve(x->thread, x->size);
	x->theirs[i + 1] = rt_send(x->thread, &x->size, sizeof(x->size));
	return 0;
}

static int32_t send_pointer(struct crossing *x, struct rt_argument arg,
			    unsigned int i)
{
	uint32_t from = x->ours[i], *sent = &x->theirs[i];

	switch (arg.kind) {
	case RT_STRING:
		return send_string(x->thread, from, LONGEST_PATH, sent);
	case RT_STRINGS:
		return send_strings(x->thread, from, sent);
	case RT_IN:
	case RT_IN_OUT:
		*sent = rt_reserve(x->thread, arg.size);
		return rt_move(*sent, from, arg.size) ? 0 : -EFAULT;
	case RT_OUT:
		*sent = rt_reserve(x->thread, arg.size);
		return rt_zero(*sent, arg.size) ? 0 : -EFAULT;
	case RT_IN_COUNTED:
	case RT_OUT_COUNTED:
		return send_counted(x, arg, from, sent);
	case RT_TIMES_IN:
		return send_times(x, arg, from, sent);
	case RT_TIMES_OUT:
		*sent = rt_reserve(x->thread, arg.count * arg.size);
		return 0;
	case RT_ADDRESS_IN:
		return rt_send_address(x->thread, from, x->ours[arg.count],
				       sent);
	case RT_SIZED_OUT:
		return send_sized(x, i);
	default:
		return 0;
	}
}

static bool take_times(struct crossing *x, struct rt_argument arg,
		       unsigned int i)
{
	for (uint32_t at = 0; at < arg.count * arg.size; at += arg.size) {
		struct rt_time time;

		if (rt_read_time(&time, x->theirs[i] + at, arg.size) ||
		    (x->number == __NR_gettimeofday &&
		     time.ns >= US_PER_SECOND))
			rt_lied(x->number);
		if (!rt_write_time(x->ours[i] + at, time, arg.size))
			return false;
	}
	return true;
}

/* Only an address may be longer than its buffer, which then has its start. */
static bool take_sized(struct crossing *x, unsigned int i)
{
	const uint32_t most =
		x->number == __NR_getsockopt ? x->size : RT_LONGEST_ADDRESS;
	uint32_t size;

	if (!rt_get(size, x->theirs[i + 1]) || size > most)
		rt_lied(x->number);
	if (!RM_DEFENDS(read_once))
		return rt_move(x->ours[i], x->theirs[i],
			       HAL_MIN(size, x->size)) &&
		       rt_move(x->ours[i + 1], x->theirs[i + 1], sizeof(size));
	return rt_move(x->ours[i], x->theirs[i], HAL_MIN(size, x->size)) &&
	       rt_put(x->ours[i + 1], size);
}

static bool take_pointer(struct crossing *x, struct rt_argument arg,
			 unsigned int i, uint32_t result)
{
	switch (arg.kind) {
	case RT_OUT:
	case RT_IN_OUT:
		return rt_move(x->ours[i], x->theirs[i], arg.size);
	case RT_OUT_COUNTED:
		return x->theirs[i] == x->ours[i] ||
		       rt_move(x->ours[i], x->theirs[i],
			       HAL_MIN(result, x->count) * arg.size);
	case RT_TIMES_OUT:
		return take_times(x, arg, i);
	case RT_SIZED_OUT:
		return take_sized(x, i);
	default:
		return true;
	}
}

static void check_result(const struct crossing *x, enum rt_result kind,
			 uint32_t result)
{
	if (kind == RT_DESCRIPTOR)
		rt_descriptor_opened(x->thread, result, RT_PLAIN);
	else if (kind != RT_NUMBER &&
		 result > (kind == RT_ZERO ? 0 : x->count) &&
		 (kind != RT_COUNT_OR_NEED || x->count) && RM_DEFENDS(counts))
		rt_lied(x->number);
}

static int32_t ask(struct crossing *x, enum rt_result kind)
{
	const int32_t result = rt_ask(x->number, x->theirs);

	if (result >= 0)
		check_result(x, kind, (uint32_t)result);
	return result;
}

/* Apart, so that a call with none pays nothing for it. A bit marks each. */
static int32_t __attribute__((noinline))
ask_with_pointers(struct crossing *x, const struct rt_shape *shape,
		  unsigned int pointers)
{
	const uint32_t first_free = x->thread->bounce_next;
	int32_t result = 0;
	bool is_done = false;

	for (unsigned int i = 0; pointers >> i && !result; i++)
		if (pointers & 1U << i)
			result = send_pointer(x, shape->args[i], i);
	if (!result) {
		result = ask(x, shape->result);
		/* Linux's count of ticks is negative for its first five minutes. */
		is_done = result >= 0 || (x->number == __NR_times &&
					  result != RM_SHIELD_RESTART);
	}
	for (unsigned int i = 0; pointers >> i && is_done; i++) {
		is_done = !(pointers & 1U << i) ||
			  take_pointer(x, shape->args[i], i, (uint32_t)result);
		if (!is_done)
			result = -EFAULT;
	}
	x->thread->bounce_next = first_free;
	return result;
}

int32_t rt_forward(struct rt_thread *thread, uint32_t number,
		   const struct rt_shape *shape, const uint32_t *args)
{
	struct crossing x;
	unsigned int pointers = 0;

	x.thread = thread;
	x.number = number;
	x.ours = args;
	x.count = x.size = 0;
#pragma GCC unroll 6
	for (unsigned int i = 0; i < 6; i++)
		x.theirs[i] = 0;
	for (unsigned int i = 0; i < 6 && shape->args[i].kind; i++) {
		enum rt_kind kind = shape->args[i].kind;

		if (kind != RT_GAP && kind != RT_LENGTH)
			x.theirs[i] = args[i];
		if (kind > RT_GAP && args[i])
			pointers |= 1U << i;
	}
	return pointers ? ask_with_pointers(&x, shape, pointers) :
			  ask(&x, shape->result);
}

int32_t rt_forward_as_listed(struct rt_thread *thread, const uint32_t *args)
{
	uint32_t number = rt_call_number(thread);

	return rt_forward(thread, number, &rt_table[number].shape, args);
}
