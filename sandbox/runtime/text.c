// SPDX-License-Identifier: BSD-2-Clause
/* Calls that bring back text, which the app will read up to its NUL. */
#include <linux/prctl.h>

#include "access.h"
#include "calls.h"

#define UNAME_FIELDS 6
#define UNAME_FIELD_SIZE 65
#define THREAD_NAME_SIZE 16

static void end_text(uint32_t last)
{
	rt_zero(last, 1);
}

int32_t rt_getcwd(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result = rt_forward_as_listed(thread, args);

	if (!result)
		rt_lied(__NR_getcwd);
	if (result > 0)
		end_text(args[0] + (uint32_t)result - 1);
	return result;
}

int32_t rt_uname(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result = rt_forward_as_listed(thread, args);

	for (uint32_t i = 1; !result && i <= UNAME_FIELDS; i++)
		end_text(args[0] + i * UNAME_FIELD_SIZE - 1);
	return result;
}

/* Whether the entry's name ends within it, and fits a struct dirent. */
static bool has_whole_name(const uint8_t *name, uint32_t room)
{
	for (uint32_t i = 0; i < HAL_MIN(room, 256U); i++)
		if (!name[i])
			return i > 0;
	return false;
}

/* getdents64(), checked in the app's own copy. */
int32_t rt_getdents(struct rt_thread *thread, const uint32_t *args)
{
	enum {
		SIZE_AT = 16,
		NAME_AT = 19,
		LONGEST = 280
	};
	const int32_t result = rt_forward_as_listed(thread, args);

	for (int32_t at = 0; at < result;) {
		uint8_t entry[LONGEST];
		uint16_t size;

		if (!rt_get(size, args[1] + (uint32_t)at + SIZE_AT) ||
		    size <= NAME_AT || size % 8 || size > LONGEST ||
		    size > result - at ||
		    !rt_read(entry, args[1] + (uint32_t)at, size) ||
		    !has_whole_name(entry + NAME_AT, size - NAME_AT))
			rt_lied(__NR_getdents64);
		at += size;
	}
	return result;
}

int32_t rt_prctl(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result;

	switch (args[0]) {
	case PR_SET_NAME:
		return rt_forward(thread, __NR_prctl,
				  SHAPE(ZERO, VALUE, STRING), args);
	case PR_GET_NAME:
		result = rt_forward(thread, __NR_prctl,
				    SHAPE(ZERO, VALUE, OUT(THREAD_NAME_SIZE)),
				    args);
		if (!result)
			end_text(args[1] + THREAD_NAME_SIZE - 1);
		return result;
	case PR_GET_PDEATHSIG:
	case PR_GET_CHILD_SUBREAPER:
		return rt_forward(thread, __NR_prctl,
				  SHAPE(ZERO, VALUE, OUT(4)), args);
	case PR_GET_DUMPABLE:
	case PR_GET_KEEPCAPS:
	case PR_GET_TIMERSLACK:
	case PR_GET_NO_NEW_PRIVS:
		return rt_forward(thread, __NR_prctl, SHAPE(NUMBER, VALUE),
				  args);
	case PR_SET_PDEATHSIG:
	case PR_SET_DUMPABLE:
	case PR_SET_KEEPCAPS:
	case PR_SET_TIMERSLACK:
	case PR_SET_CHILD_SUBREAPER:
	case PR_SET_NO_NEW_PRIVS:
	case PR_CAPBSET_READ:
	case PR_CAPBSET_DROP:
		return rt_forward(thread, __NR_prctl,
				  SHAPE(NUMBER, VALUE, VALUE), args);
	default:
		rt_unlisted(__NR_prctl, args[0]);
		return -EINVAL;
	}
}
