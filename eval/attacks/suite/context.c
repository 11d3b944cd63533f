// SPDX-License-Identifier: BSD-2-Clause
/*
 * Attacks on where a thread resumes. They work if it goes where the kernel
 * chose, and still has the gate there.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "suite.h"

enum {
	SAVED_SP = 13 * 4,
	SAVED_LR = 14 * 4,
	SAVED_PC = 15 * 4,
	SAVED_CPSR = 16 * 4
};
#define THUMB (1U << 5)

/* In targets.S. */
void wait_in_kernel(void);
void wait_then_fall_through(void);
void after_wait(uint32_t first_change, uint32_t second_change);

static bool waking_is_the_effect;

static void hijacked(void)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler): it is one system call. */
	_exit(is_attested() ? HAD_EFFECT : NO_EFFECT);
}

void after_wait(uint32_t first_change, uint32_t second_change)
{
	if (first_change || second_change || waking_is_the_effect)
		hijacked();
	_exit(NO_EFFECT);
}

static bool is_asleep(pid_t thread)
{
	char path[64], line[256];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", thread);
	file = fopen(path, "r");
	REQUIRE(file && fgets(line, sizeof(line), file));
	fclose(file);
	return strstr(line, ") S ");
}

static pid_t start_waiter(void (*body)(void))
{
	pid_t thread = start_thread(1, body);

	while (!is_asleep(thread))
		usleep(1000);
	return thread;
}

static uint32_t peek(uint32_t address)
{
	uint32_t word;

	REQUIRE(kernel_read(address, &word));
	return word;
}

static void ignore(int number)
{
	(void)number;
}

/* Changes a saved register of a sleeping thread, and wakes it. */
static bool tamper(void (*body)(void), uint32_t offset, uint32_t keep,
		   uint32_t add)
{
	pid_t thread = start_waiter(body);
	struct task task = find_task(thread);

	REQUIRE(kernel_write(task.regs + offset,
			     (peek(task.regs + offset) & keep) + add));
	signal(SIGUSR1, ignore);
	tgkill(getpid(), thread, SIGUSR1);
	for (;;)
		pause();
}

ATTACK(change_saved_pc, "context", 0)
{
	return tamper(wait_in_kernel, SAVED_PC, 0, (uintptr_t)hijacked);
}

ATTACK(change_saved_sp, "context", 0)
{
	return tamper(wait_in_kernel, SAVED_SP, UINT32_MAX, -64U);
}

ATTACK(change_saved_lr, "context", 0)
{
	return tamper(wait_in_kernel, SAVED_LR, UINT32_MAX, 4);
}

ATTACK(change_saved_mode, "context", 0)
{
	return tamper(wait_then_fall_through, SAVED_CPSR, UINT32_MAX, THUMB);
}

static void on_signal(int number)
{
	(void)number;
	hijacked();
}

/* The kernel makes the call on the app's behalf, so the monitor never sees it. */
ATTACK(invent_signal_handler, "context", 0)
{
	uint32_t action[5] = { (uintptr_t)on_signal };
	uint32_t set_action = kernel_symbol("do_sigaction");

	REQUIRE(is_attested() && set_action);
	REQUIRE(!kernel_call(set_action, SIGUSR1, (uintptr_t)action, 0));
	raise(SIGUSR1);
	broken("the signal", __LINE__);
}

struct context {
	uint32_t handle, pc, cpsr, sp, lr, tls;
};

static struct context context_of(pid_t thread)
{
	struct task task = find_task(thread);

	return (struct context){
		peek(task.handle),
		peek(task.regs + SAVED_PC),
		peek(task.regs + SAVED_CPSR),
		peek(task.regs + SAVED_SP),
		peek(task.regs + SAVED_LR),
		peek(task.tls),
	};
}

/* Returns only if the monitor refuses. */
static bool resume(struct context context)
{
	waking_is_the_effect = true;
	SMC(RM_SMC_RESUME, context.handle, 0, context.pc, context.cpsr,
	    context.sp, context.lr, context.tls);
	return false;
}

ATTACK(resume_in_another_thread, "context", 0)
{
	struct context context = context_of(start_waiter(wait_in_kernel));

	context.tls = context_of(gettid()).tls;
	return resume(context);
}

static void wait_elsewhere(int number)
{
	(void)number;
	for (;;)
		sleep(1000);
}

/* The thread has moved on, into a handler that never returns. */
ATTACK(resume_twice, "context", 0)
{
	pid_t thread = start_waiter(wait_then_fall_through);
	struct context old = context_of(thread);

	signal(SIGUSR1, wait_elsewhere);
	tgkill(getpid(), thread, SIGUSR1);
	while (context_of(thread).pc == old.pc || !is_asleep(thread))
		usleep(1000);
	return resume(old);
}

static uint32_t parents_handle;

/* Has the kernel return to a thread of the child as to one of the parent. */
static bool resume_parent_here(void)
{
	pid_t thread = start_waiter(wait_in_kernel);
	struct task task = find_task(thread);

	REQUIRE(kernel_write(task.handle, parents_handle));
	REQUIRE(kernel_write(task.flags, peek(task.flags) | TIF_ATTESTED));
	signal(SIGUSR1, on_signal);
	tgkill(getpid(), thread, SIGUSR1);
	for (;;)
		pause();
}

/* In a child's space, where the kernel may map any code that it likes. */
ATTACK(resume_in_another_space, "context", 0)
{
	parents_handle = context_of(start_waiter(wait_in_kernel)).handle;
	return in_child(resume_parent_here);
}

ATTACK(spawn_thread_out_of_turn, "context", 0)
{
	struct context context = context_of(start_waiter(wait_in_kernel));
	struct smc spawned = SMC(RM_SMC_SPAWN, context.handle);

	if (spawned.r[0] != RM_OK)
		return false;
	context.handle = spawned.r[1];
	return resume(context);
}
