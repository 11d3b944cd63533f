// SPDX-License-Identifier: BSD-2-Clause
/* Each system call of an app that has a view comes here first. */
#include "parts.h"

bool rt_has_view;
const struct rm_manifest *rt_manifest;

void rt_view_start(struct rt_thread *thread,
		   const struct rm_shield_start *start)
{
	rt_manifest = &start->manifest;
	rt_has_view = start->file_list || RT_MAY(DRAW) || RT_MAY(READ);
	rt_list_start(start->file_list);
	if (rt_is_guarded())
		rt_guard_start(thread);
}

int32_t rt_perform_as(struct rt_thread *thread, uint32_t number,
		      const uint32_t *args)
{
	const uint32_t own = rt_call_number(thread);
	int32_t result;

	thread->block->app.r[7] = number;
	result = rt_perform(thread, args);
	thread->block->app.r[7] = own;
	return result;
}

/* The memory of a shared mapping that the runtime presents stays the runtime's. */
static bool unmaps_lent(const uint32_t *args)
{
	const struct rt_region *region;
	bool is_lent;

	rt_lock();
	region = rt_region_at(args[0]);
	is_lent = region && region->kind == RT_LENT;
	if (is_lent)
		rt_tmp_unmapped(args[0], args[1]);
	rt_unlock();
	return is_lent;
}

int32_t rt_view_call(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	int32_t result;

	if (thread->is_meant)
		return rt_perform(thread, args);
	rt_screen_before_call(thread, args);
	if (rt_call_by_descriptor(thread, args, &result) ||
	    rt_call_by_path(thread, args, &result))
		return result;
	if (number == __NR_munmap && unmaps_lent(args))
		return 0;
	if (!rt_is_guarded())
		return rt_perform(thread, args);
	if (number == __NR_getcwd)
		return rt_get_folder(thread, args);
	if (rt_guard_refuses(thread, args, &result))
		return result;
	result = rt_perform(thread, args);
	rt_guard_learn(thread, args, result);
	return result;
}
