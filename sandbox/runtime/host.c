// SPDX-License-Identifier: BSD-2-Clause
/* Every system call that Linux gets. */
#include "signal.h"

/* libc takes anything below this for a success. */
#define LAST_ERROR 4095

uint32_t rt_last_unlisted;

void rt_lied(uint32_t number)
{
	for (;;)
		rt_monitor(RM_SHIELD_EXIT, SIGKILL, true, number);
}

/* These return a number that may have its top bit set. */
static bool may_be_large(uint32_t number)
{
	return number == __NR_times || number == __NR_lseek ||
	       (number >= __NR_getuid32 && number <= __NR_getegid32);
}

static int32_t check(uint32_t number, uint32_t answer)
{
	int32_t result = (int32_t)answer;

	if (result >= -EHWPOISON || result == RM_SHIELD_RESTART ||
	    may_be_large(number) || !RM_DEFENDS(counts))
		return result;
	if (result < -LAST_ERROR)
		rt_lied(number);
	return -EIO; /* Some drivers let out an error that is only the kernel's. */
}

int32_t rt_ask(uint32_t number, const uint32_t args[6])
{
	return check(number,
		     (uint32_t)rt_call(RM_SHIELD_HOST_OR_SIGNAL, args, number));
}

int32_t rt_insist(uint32_t number, const uint32_t args[6])
{
	int32_t result;

	do
		result = check(number,
			       (uint32_t)rt_call(RM_SHIELD_HOST, args, number));
	while (result == RM_SHIELD_RESTART || result == -EINTR);
	return result;
}

int32_t rt_zero_or_error(uint32_t number, int32_t result)
{
	if (result > 0)
		rt_lied(number);
	return result;
}

int32_t rt_unlisted(uint32_t number, uint32_t request)
{
	__atomic_store_n(&rt_last_unlisted, number, __ATOMIC_RELAXED);
	rt_call(RM_SHIELD_HOST, RT_ARGS(number, request), RM_SHIELD_UNLISTED);
	return -ENOSYS;
}
