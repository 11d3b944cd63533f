// SPDX-License-Identifier: BSD-2-Clause
/* The calls that open and close descriptors. */
#include "descriptors.h"

#include <linux/close_range.h>
#include <linux/fcntl.h>

#include "access.h"
#include "calls.h"
#include "view/view.h"

#define STANDARD_STREAMS 3

static uint8_t kinds[RT_DESCRIPTORS];
static uint32_t highest;

enum rt_descriptor rt_descriptor_kind(uint32_t descriptor)
{
	return descriptor < RT_DESCRIPTORS ? kinds[descriptor] : RT_CLOSED;
}

uint32_t rt_highest_descriptor(void)
{
	return __atomic_load_n(&highest, __ATOMIC_RELAXED);
}

static enum rt_descriptor set_kind(uint32_t descriptor, enum rt_descriptor kind)
{
	__atomic_fetch_or(&highest, descriptor, __ATOMIC_RELAXED);
	return __atomic_exchange_n(&kinds[descriptor], kind, __ATOMIC_RELAXED);
}

void rt_descriptor_opened(const struct rt_thread *thread, uint32_t descriptor,
			  enum rt_descriptor kind)
{
	if (descriptor >= RT_DESCRIPTORS ||
	    (!thread->is_vforked && set_kind(descriptor, kind) != RT_CLOSED &&
	     RM_DEFENDS(descriptors)))
		rt_lied(rt_call_number(thread));
}

int32_t rt_descriptor_is(const struct rt_thread *thread, int32_t result,
			 enum rt_descriptor kind)
{
	if (result >= 0 && kind != RT_CLOSED && !thread->is_vforked)
		set_kind((uint32_t)result, kind);
	return result;
}

void rt_descriptors_start(const struct rt_thread *thread)
{
	for (uint32_t stream = 0; stream < STANDARD_STREAMS; stream++)
		if (rt_host(fcntl64, stream, F_GETFD) >= 0)
			rt_descriptor_opened(thread, stream, RT_PLAIN);
}

static bool is_named(uint32_t path, const char *name, uint32_t size)
{
	char given[sizeof(RM_SHIELD_PANEL_TOUCHES)];

	return rt_read(given, path, size) && !rt_compare(given, name, size);
}

#define IS_NAMED(path, name) is_named(path, name, sizeof(name))
#define STARTS(path, name) is_named(path, name, sizeof(name) - 1)

/* open() and openat(). The mode is an argument only if the flags need one. */
int32_t rt_open(struct rt_thread *thread, const uint32_t *args)
{
	const bool is_at = rt_call_number(thread) == __NR_openat;
	const uint32_t path = args[is_at], flags = args[is_at + 1];
	const bool has_mode = flags & (O_CREAT | __O_TMPFILE);
	const bool is_random =
		IS_NAMED(path, "/dev/urandom") || IS_NAMED(path, "/dev/random");
	int32_t result;

	/* An app that had no need of a view has one from its first touch screen on. */
	if (!rt_has_view && !thread->is_vforked &&
	    (IS_NAMED(path, RM_SHIELD_PANEL_TOUCHES) ||
	     STARTS(path, "/dev/input/"))) {
		rt_has_view = true;
		return rt_view_call(thread, args);
	}
	result = rt_forward(thread, __NR_openat, &rt_table[__NR_openat].shape,
			    RT_ARGS(is_at ? args[0] : (uint32_t)AT_FDCWD, path,
				    flags, has_mode ? args[is_at + 2] : 0));

	return rt_descriptor_is(
		thread, result,
		is_random && RM_DEFENDS(own_random) ? RT_RANDOM : RT_PLAIN);
}

/* Before Linux closes them, since another thread may then get them at once. */
static void forget(const struct rt_thread *thread, uint32_t first,
		   uint32_t last)
{
	const uint32_t last_known = HAL_MIN(last, rt_highest_descriptor());

	if (thread->is_vforked)
		return;
	for (uint32_t next = first; next <= last_known; next++)
		set_kind(next, RT_CLOSED);
	/* An inherited one may be watched, and be above all that we know of. */
	rt_epoll_forget(first, last);
}

int32_t rt_close(struct rt_thread *thread, const uint32_t *args)
{
	forget(thread, args[0], args[0]);
	return rt_zero_or_error(__NR_close, rt_host(close, args[0]));
}

int32_t rt_close_locked(const struct rt_thread *thread, uint32_t descriptor)
{
	if (!thread->is_vforked && descriptor < RT_DESCRIPTORS) {
		set_kind(descriptor, RT_CLOSED);
		rt_epoll_forget_locked(descriptor, descriptor);
	}
	return rt_zero_or_error(__NR_close, rt_host(close, descriptor));
}

int32_t rt_close_range(struct rt_thread *thread, const uint32_t *args)
{
	if (args[2] & ~CLOSE_RANGE_CLOEXEC)
		return -EINVAL;
	if (!args[2])
		forget(thread, args[0], args[1]);
	return rt_zero_or_error(__NR_close_range, rt_host(close_range, args[0],
							  args[1], args[2]));
}

int32_t rt_dup(struct rt_thread *thread, const uint32_t *args)
{
	return rt_descriptor_is(thread, rt_forward_as_listed(thread, args),
				rt_descriptor_kind(args[0]));
}

/* dup2() and dup3() */
int32_t rt_dup_onto(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result = args[1] < RT_DESCRIPTORS ?
				 rt_forward_as_listed(thread, args) :
				 -EBADF;

	if (result >= 0 && (uint32_t)result != args[1])
		rt_lied(rt_call_number(thread));
	if (result >= 0 && args[0] != args[1] && !thread->is_vforked)
		rt_epoll_forget(args[1], args[1]);
	return rt_descriptor_is(thread, result,
				rt_descriptor_kind(args[0]) ?: RT_PLAIN);
}

/* It opens a descriptor if it is given none. */
int32_t rt_signalfd(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result = rt_forward_as_listed(thread, args);

	if (result >= 0 && (int32_t)args[0] == -1)
		rt_descriptor_opened(thread, (uint32_t)result, RT_PLAIN);
	else if (result >= 0 && (uint32_t)result != args[0])
		rt_lied(__NR_signalfd4);
	return result;
}

/* pipe(), pipe2() and socketpair() */
int32_t rt_pair(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	uint32_t pair[2], theirs = rt_reserve(thread, sizeof(pair));
	uint32_t ours = number == __NR_socketpair ? args[3] : args[0];
	int32_t result =
		number == __NR_socketpair ?
			rt_ask(number,
			       RT_ARGS(args[0], args[1], args[2], theirs)) :
			rt_ask(__NR_pipe2,
			       RT_ARGS(theirs,
				       number == __NR_pipe2 ? args[1] : 0));

	if (rt_zero_or_error(number, result))
		return result;
	if (!rt_get(pair, theirs))
		rt_lied(number);
	rt_descriptor_opened(thread, pair[0], RT_PLAIN);
	rt_descriptor_opened(thread, pair[1],
			     number == __NR_socketpair ? RT_PLAIN :
							 RT_INTO_PIPE);
	return rt_put(ours, pair) ? 0 : -EFAULT;
}

/* Through a copy without the padding and the pid, which programs leave unset. */
static int32_t lock_file(struct rt_thread *thread, const uint32_t *args,
			 bool is_wide, bool is_query)
{
	uint32_t lock[8] = { 0 }, size = is_wide ? 32 : 16, theirs;
	int32_t result;

	if (!rt_read(lock, args[2], size))
		return -EFAULT;
	if (is_wide)
		lock[1] = lock[6] = lock[7] = 0;
	else
		lock[3] = 0;
	theirs = rt_send(thread, lock, size);
	result = rt_ask(__NR_fcntl64, RT_ARGS(args[0], args[1], theirs));
	if (rt_zero_or_error(__NR_fcntl64, result) || !is_query)
		return result;
	return rt_move(args[2], theirs, size) ? 0 : -EFAULT;
}

int32_t rt_fcntl(struct rt_thread *thread, const uint32_t *args)
{
	const struct rt_shape *const query = SHAPE(NUMBER, VALUE, VALUE);
	const struct rt_shape *const change =
		SHAPE(NUMBER, VALUE, VALUE, VALUE);

	switch (args[1]) {
	case F_DUPFD:
	case F_DUPFD_CLOEXEC:
		return rt_dup(thread, args);
	case F_GETFD:
	case F_GETFL:
	case F_GETSIG:
	case F_GETLEASE:
	case F_GETPIPE_SZ:
	case F_GET_SEALS:
		return rt_forward(thread, __NR_fcntl64, query, args);
	case F_SETFD:
	case F_SETFL:
	case F_SETOWN:
	case F_SETSIG:
	case F_SETLEASE:
	case F_NOTIFY:
	case F_SETPIPE_SZ:
	case F_ADD_SEALS:
		return rt_forward(thread, __NR_fcntl64, change, args);
	case F_SETOWN_EX:
	case F_GETOWN_EX:
		return rt_forward(thread, __NR_fcntl64,
				  args[1] == F_SETOWN_EX ?
					  SHAPE(ZERO, VALUE, VALUE, IN(8)) :
					  SHAPE(ZERO, VALUE, VALUE, OUT(8)),
				  args);
	case F_GETLK ... F_SETLKW:
		return lock_file(thread, args, false, args[1] == F_GETLK);
	case RT_GETLK64 ... RT_SETLKW64:
	case F_OFD_GETLK ... F_OFD_SETLKW:
		return lock_file(thread, args, true,
				 args[1] == RT_GETLK64 ||
					 args[1] == F_OFD_GETLK);
	default:
		rt_unlisted(__NR_fcntl64, args[1]);
		return -EINVAL;
	}
}
