// SPDX-License-Identifier: BSD-2-Clause
/*
 * The runtime makes a thread or a copy of the process first, and then has Linux
 * make its shadow. Linux can run it early, late or never, and can lie about the
 * outcome. It cannot give it registers, or an id that another thread has.
 */
#include "thread.h"

#include <linux/futex.h>
#include <linux/sched.h>

#include "access.h"
#include "calls.h"
#include "clock.h"
#include "signal.h"
#include "view/view.h"

#define THREAD_FLAGS (CLONE_VM | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)
#define VFORK_FLAGS (CLONE_VM | CLONE_VFORK)
/* These name the app's memory or registers, so the runtime acts on them. */
#define OUR_FLAGS                                                  \
	(CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | \
	 CLONE_CHILD_CLEARTID)

struct clone {
	uint32_t flags, stack, parent_id_at, tls, child_id_at;
};

static unsigned int threads_alive;

static uint32_t checked_id(int32_t id)
{
	if (id <= 0 || id > FUTEX_TID_MASK)
		rt_lied(__NR_gettid);
	return (uint32_t)id;
}

void rt_first_thread_begin(struct rt_thread *thread)
{
	thread->id = checked_id(rt_host(gettid, 0));
	threads_alive = 1;
}

/* By the parent or the child, whichever is first. libc's locks go by this id. */
static void name_child_locked(struct rt_thread *child, int32_t id)
{
	struct rt_birth *birth = &child->parent->birth;

	for (unsigned int i = 0; i < RM_SHIELD_THREADS; i++)
		if (rt_threads[i].id == checked_id(id))
			rt_lied(__NR_clone);
	child->id = birth->id = (uint32_t)id;
	child->parent = NULL;
	threads_alive += !child->is_vforked;
	if (birth->flags & CLONE_PARENT_SETTID)
		rt_put(birth->parent_id_at, child->id);
	if (birth->flags & CLONE_CHILD_SETTID)
		rt_put(birth->child_id_at, child->id);
}

void rt_thread_begin(struct rt_thread *thread)
{
	const int32_t id = rt_host(gettid, 0);
	bool is_wanted;

	rt_lock();
	if (thread->parent)
		name_child_locked(thread, id);
	is_wanted = thread->id;
	rt_unlock();
	/* Its parent was told that clone() failed, and is about to end it. */
	if (!is_wanted)
		for (;;)
			rt_host(sched_yield, 0);
	rt_fp_load(&thread->fp);
}

static void set_registers(struct rt_thread *child, const struct clone *clone)
{
	struct rm_shield_thread *block = child->block;

	block->app.r[0] = 0;
	if (clone->stack)
		block->app.sp = clone->stack;
	if (clone->flags & CLONE_SETTLS)
		block->tls = clone->tls;
	child->clear_id_at =
		clone->flags & CLONE_CHILD_CLEARTID ? clone->child_id_at : 0;
	child->robust_list = 0;
}

static void prepare_locked(struct rt_thread *child, struct rt_thread *parent,
			   const struct clone *clone)
{
	child->number = (unsigned int)(child - rt_threads);
	child->block = rt_block_of(child->number);
	child->bounce = RM_SHIELD_BOUNCE(child->number);
	child->parent = parent;
	child->is_vforked = !(clone->flags & CLONE_THREAD);
	child->mask = parent->mask;
	child->has_call_mask = child->is_meant = false;
	child->signal_stack = (struct rt_signal_stack){ 0 };
	if (child->is_vforked) {
		child->signal_stack = parent->signal_stack;
		rt_signals_vfork_locked(child);
	}
	child->block->app = parent->block->app;
	child->block->tls = parent->block->tls;
	set_registers(child, clone);
	rt_fp_save(&child->fp);
	parent->birth = (struct rt_birth){ clone->flags, clone->parent_id_at,
					   clone->child_id_at, 0 };
}

/* Once this returns, the child cannot be on a stack that the parent reuses. */
static void end_child_locked(struct rt_thread *child)
{
	while (rt_monitor(RM_SHIELD_END_THREAD, child->number) == RM_BUSY) {
		rt_unlock();
		rt_host(sched_yield, 0);
		rt_lock();
	}
	rt_futex_leave_locked(child);
	child->id = 0;
}

static int32_t spawn(struct rt_thread *parent, const struct clone *clone)
{
	const bool is_thread = clone->flags & CLONE_THREAD;
	struct rt_thread *child;
	uint32_t handle;
	int32_t result;

	rt_lock();
	handle = rt_monitor(RM_SHIELD_SPAWN, is_thread);
	child = &rt_threads[handle % RM_SHIELD_THREADS];
	if (handle)
		prepare_locked(child, parent, clone);
	rt_unlock();
	if (!handle)
		return -EAGAIN;

	result = rt_ask(__NR_clone,
			RT_ARGS(clone->flags & ~OUR_FLAGS, 0, 0, 0, 0, handle));
	rt_lock();
	if (!parent->birth.id && result >= 0)
		name_child_locked(child, result);
	if (parent->birth.id)
		result = (int32_t)parent->birth.id;
	else
		child->parent = NULL;
	if (result < 0 || !is_thread)
		end_child_locked(child);
	rt_unlock();
	return result;
}

/* Under the lock from before the copy until the child has read them. */
static struct clone forking;
static uint8_t child_seed[32];

void rt_fork_begin(struct rt_thread *thread)
{
	for (unsigned int i = 0; i < RM_SHIELD_THREADS; i++)
		if (rt_threads[i].id || rt_threads[i].parent)
			rt_threads[i] = i == thread->number ?
						*thread :
						(struct rt_thread){ 0 };
	rt_first_thread_begin(thread);
	rt_futex_forget();
	rt_timers_forget();
	rt_random_seed(child_seed);
	memset(child_seed, 0, sizeof(child_seed));
	set_registers(thread, &forking);
	if (forking.flags & CLONE_CHILD_SETTID)
		rt_put(forking.child_id_at, thread->id);
	rt_fp_load(&thread->fp);
	rt_unlock();
}

static int32_t fork_process(struct rt_thread *thread, const struct clone *clone)
{
	int32_t result = -ENOMEM;
	uint32_t state;

	rt_lock();
	forking = *clone;
	rt_random_locked(child_seed, sizeof(child_seed));
	rt_fp_save(&thread->fp);
	do
		state = rt_monitor(RM_SHIELD_FORK, 0);
	while (state == RM_BUSY);
	memset(child_seed, 0, sizeof(child_seed));
	if (state == RM_OK)
		result = rt_ask(__NR_clone, RT_ARGS(clone->flags & ~OUR_FLAGS));
	while (rt_monitor(RM_SHIELD_END_FORK, 0) == RM_BUSY)
		;
	rt_unlock();
	if (result >= 0 && checked_id(result) &&
	    clone->flags & CLONE_PARENT_SETTID)
		rt_put(clone->parent_id_at, result);
	return result;
}

/* clone(), fork() and vfork() */
int32_t rt_clone(struct rt_thread *thread, const uint32_t *args)
{
	struct clone clone = { args[0], args[1], args[2], args[3], args[4] };
	uint32_t sharing;

	if (rt_call_number(thread) == __NR_fork)
		clone = (struct clone){ .flags = SIGCHLD };
	else if (rt_call_number(thread) == __NR_vfork)
		clone = (struct clone){ .flags = VFORK_FLAGS | SIGCHLD };
	sharing = clone.flags & (THREAD_FLAGS | CLONE_VFORK | CLONE_PIDFD);
	if (!sharing && !thread->is_vforked)
		return fork_process(thread, &clone);
	if ((sharing == THREAD_FLAGS || sharing == VFORK_FLAGS) &&
	    !thread->is_vforked)
		return spawn(thread, &clone);
	rt_unlisted(__NR_clone, clone.flags);
	return -EINVAL;
}

/* A vforked child ends alone, and its parent then clears up after it. */
void rt_end_process(struct rt_thread *thread, uint32_t wait_status)
{
	while (thread->is_vforked) {
		if (wait_status & 0x7f)
			rt_host(kill, thread->id, SIGKILL);
		rt_host(exit_group, wait_status >> 8);
	}
	if (wait_status && rt_has_view)
		rt_explain_failure(thread);
	/* Another process may be waiting for a mutex in shared memory. */
	for (unsigned int i = 0; i < RM_SHIELD_THREADS; i++)
		if (rt_threads[i].id)
			rt_futex_abandon(&rt_threads[i]);
	for (;;)
		rt_monitor(RM_SHIELD_EXIT, wait_status);
}

int32_t rt_exit_group(struct rt_thread *thread, const uint32_t *args)
{
	rt_end_process(thread, (args[0] & 0xff) << 8);
}

int32_t rt_exit(struct rt_thread *thread, const uint32_t *args)
{
	bool is_last;

	if (thread->is_vforked)
		rt_exit_group(thread, args);
	rt_futex_abandon(thread);
	rt_lock();
	is_last = !--threads_alive;
	thread->id = 0;
	rt_unlock();
	if (is_last)
		rt_exit_group(thread, args);
	if (thread->clear_id_at && rt_put_word(thread->clear_id_at, 0))
		rt_futex_wake(thread->clear_id_at);
	for (;;)
		rt_call(RM_SHIELD_HOST_AND_END, RT_ARGS(args[0]), __NR_exit);
}

int32_t rt_gettid(struct rt_thread *thread, const uint32_t *args)
{
	(void)args;
	return (int32_t)thread->id;
}

int32_t rt_set_tid_address(struct rt_thread *thread, const uint32_t *args)
{
	thread->clear_id_at = args[0];
	return (int32_t)thread->id;
}

/* It comes back only if it has failed. */
int32_t rt_exec(struct rt_thread *thread, const uint32_t *args)
{
	int32_t result = rt_forward_as_listed(thread, args);

	if (result >= 0)
		rt_lied(rt_call_number(thread));
	return result;
}

/* wait4(pid, status, options, usage), which fills nothing if it returns 0. */
int32_t rt_wait4(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t status = rt_reserve(thread, sizeof(uint32_t));
	int32_t result = rt_forward_as_listed(
		thread, RT_ARGS(args[0], status, args[2], args[3]));

	if (result > 0 && (int32_t)args[0] > 0 && (uint32_t)result != args[0])
		rt_lied(__NR_wait4);
	if (result > 0 && args[1] &&
	    !rt_move(args[1], status, sizeof(uint32_t)))
		return -EFAULT;
	return result;
}
