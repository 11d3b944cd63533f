// SPDX-License-Identifier: BSD-2-Clause
/* Linux's temper, and its calls that are not about a file. */
#include <linux/sched.h>

#include "model.h"

/* It may keep the runtime asking for ever, which is only a denial of service. */
#define MOST_CALLS_A_STEP 200

bool kernel_is_smooth;
unsigned int kernel_calls;

static bool is_honest;

void kernel_begin_step(void)
{
	if (!step_number) {
		is_honest = ONE_IN(2);
		kernel_is_smooth = is_honest && !ONE_IN(4);
	}
	kernel_calls = 0;
	if (is_honest)
		return;
	if (step_number && ONE_IN(2))
		kernel_plan_one_lie();
	else
		kernel_choose_mood();
}

bool kernel_cheats(unsigned int chances)
{
	const bool cheats = !is_honest && step_number && ONE_IN(chances);

	kernel_has_lied |= cheats;
	return cheats;
}

void kernel_end_step(const struct thread *thread)
{
	(void)thread;
	if (ONE_IN(4))
		drivers_catch_up();
}

static int32_t start_child(uint32_t flags, uint32_t handle)
{
	const struct thread *child =
		&threads[handle % RM_SHIELD_THREADS % THREADS];
	const uint32_t id = handle ? child->id : kernel_new_id();

	while (flags & CLONE_VFORK && child->exists && child->id == id)
		thread_yield();
	return id;
}

static int32_t make_pair(uint32_t to)
{
	poke(to, files_open(NULL));
	poke(to + 4, files_open(NULL));
	kernel_spoil(to, 8);
	return 0;
}

static int32_t serve(uint32_t number, const uint32_t *args)
{
	int32_t result;

	if (files_call(number, args, &result))
		return result;
	switch (number) {
	case __NR_gettid:
		return self->id;
	case __NR_clone:
		return start_child(args[0], args[5]);
	case __NR_exit_group:
		thread_end();
	case __NR_execve:
	case __NR_execveat:
		return -ENOEXEC;
	case __NR_pause:
		return -EINTR;
	case __NR_poll:
		if (!thread_is_alone())
			thread_yield();
		drivers_move_pointer();
		return 1;
	case __NR_pipe2:
		return make_pair(args[0]);
	case __NR_socketpair:
		return make_pair(args[3]);
	case __NR_socket:
	case __NR_accept4:
	case __NR_eventfd2:
	case __NR_memfd_create:
	case __NR_epoll_create1:
		return files_open(NULL);
	case __NR_mmap2:
		if (args[0] >= BOUNCE_END) {
			memory_set_rights(args[0], args[0] + args[1], args[2]);
			drivers_map(args[4], args[0]);
		}
		return args[0];
	case __NR_munmap:
		memory_set_rights(args[0], args[0] + args[1], 0);
		return 0;
	default:
		return 0;
	}
}

static bool can_fail(uint32_t number)
{
	return !kernel_is_smooth && step_number && number != __NR_gettid &&
	       number != __NR_close && number != __NR_close_range;
}

uint32_t kernel_call(uint32_t number, const uint32_t *args)
{
	const bool arguments_leak_nothing =
		!has_marker(args, 6 * sizeof(*args), 4);
	int32_t result;

	RULE(arguments_leak_nothing);
	if (number == RM_SHIELD_UNLISTED)
		return 0;
	if (++kernel_calls > MOST_CALLS_A_STEP)
		end_input();
	secure_time += ONE_IN(16) ? SECOND : 1000;
	if (can_fail(number) && ONE_IN(32))
		return -ANY_OF(EAGAIN, EMFILE, ENOMEM, EIO, EINTR,
			       -RM_SHIELD_RESTART);
	result = serve(number, args);
	if (ONE_IN(2) && kernel_lies())
		result = kernel_lie(result);
	/* The app starts with the streams that Linux says it has. */
	if (!step_number && number == __NR_fcntl64 && result >= 0)
		descriptors_opened(args[0]);
	return result;
}
