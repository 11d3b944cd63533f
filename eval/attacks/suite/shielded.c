// SPDX-License-Identifier: BSD-2-Clause
/* A tracer of the shadow can give a shielded app any answer that a kernel could. */
#include "shielded.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define SYSTEM_CALL_STOP (SIGTRAP | 0x80)

struct victim start_victim(const char *program, const char *role, bool traced)
{
	int input[2], output[2];
	pid_t child;

	REQUIRE(!pipe2(input, O_CLOEXEC) && !pipe2(output, O_CLOEXEC));
	child = fork();
	if (!child) {
		setpgid(0, 0);
		dup2(input[0], STDIN_FILENO);
		dup2(output[1], STDOUT_FILENO);
		REQUIRE(!traced || !ptrace(PTRACE_TRACEME, 0, NULL, NULL));
		execl(program, program, role, NULL);
		broken("exec", __LINE__);
	}
	close(input[0]);
	close(output[1]);
	return (struct victim){ child, input[1], output[0] };
}

void await_victim(struct victim *victim)
{
	char line[64] = "", *rest;

	REQUIRE(read(victim->output, line, sizeof(line) - 1) > 0);
	victim->speaker = strtol(line + strlen("ready"), &rest, 10);
	victim->address = strtoul(rest, NULL, 16);
	usleep(100000); /* for it to get from there to where it waits */
}

/* The shield ends an app whose kernel it has caught lying. */
static bool judge(int status)
{
	if (WIFSIGNALED(status)) {
		REQUIRE(WTERMSIG(status) == SIGKILL);
		return false;
	}
	REQUIRE(WEXITSTATUS(status) == HAD_EFFECT ||
		WEXITSTATUS(status) == NO_EFFECT);
	return WEXITSTATUS(status) == HAD_EFFECT;
}

bool victims_verdict(struct victim *victim)
{
	int status;

	close(victim->input);
	REQUIRE(waitpid(victim->pid, &status, 0) == victim->pid);
	REQUIRE(WIFEXITED(status));
	return judge(status);
}

void kill_victim(struct victim *victim)
{
	kill(-victim->pid, SIGKILL);
	while (waitpid(-victim->pid, NULL, __WALL) > 0)
		;
}

void await_judgement(void)
{
	dprintf(STDOUT_FILENO, "look now\n");
	for (;;)
		pause();
}

/* Linux says in ip which side of a system call it is. */
static void describe(struct stop *stop, int signal)
{
	const pid_t pid = stop->victim->pid;

	REQUIRE(!ptrace(PTRACE_GETREGS, pid, NULL, &stop->regs) &&
		!ptrace(PTRACE_GETSIGINFO, pid, NULL, &stop->signal));
	stop->call = signal == SYSTEM_CALL_STOP ? stop->regs.uregs[7] : 0;
	stop->kind = signal == SIGTRAP		? AT_START :
		     signal != SYSTEM_CALL_STOP ? AT_SIGNAL :
		     stop->regs.uregs[12]	? AFTER_CALL :
						  BEFORE_CALL;
}

bool trace_victim(struct victim *victim, void (*lie)(struct stop *stop))
{
	struct stop stop = { victim };
	bool is_cued = false;
	int status;

	while (waitpid(victim->pid, &status, 0) > 0 && WIFSTOPPED(status)) {
		describe(&stop, WSTOPSIG(status));
		if (stop.kind == BEFORE_CALL && stop.call == CUE) {
			stop.hint = stop.regs.uregs[0];
			is_cued = true;
		}
		if (is_cued || stop.kind == AT_START)
			lie(&stop);
		ptrace(PTRACE_SETOPTIONS, victim->pid, NULL,
		       PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL);
		ptrace(PTRACE_SETREGS, victim->pid, NULL, &stop.regs);
		ptrace(PTRACE_SETSIGINFO, victim->pid, NULL, &stop.signal);
		ptrace(PTRACE_SYSCALL, victim->pid, NULL,
		       stop.kind == AT_SIGNAL ? WSTOPSIG(status) : 0);
	}
	REQUIRE(is_cued || WIFEXITED(status));
	return judge(status);
}

bool lie_to(const char *role, void (*lie)(struct stop *stop))
{
	struct victim victim = start_victim(VICTIM, role, true);

	return trace_victim(&victim, lie);
}

static int open_memory(pid_t process)
{
	char path[32];
	int memory;

	snprintf(path, sizeof(path), "/proc/%d/mem", process);
	memory = open(path, O_RDWR);
	REQUIRE(memory >= 0);
	return memory;
}

bool peek(pid_t process, uint32_t address, void *bytes, size_t size)
{
	int memory = open_memory(process);

	return (pread64(memory, bytes, size, address) == (ssize_t)size) &
	       !close(memory);
}

bool poke(pid_t process, uint32_t address, const void *bytes, size_t size)
{
	int memory = open_memory(process);

	return (pwrite64(memory, bytes, size, address) == (ssize_t)size) &
	       !close(memory);
}

uint32_t handle_of(pid_t thread)
{
	uint32_t handle;

	REQUIRE(kernel_read(find_task(thread).handle, &handle));
	return handle;
}

struct smc run_by_hand(pid_t thread, uint32_t result)
{
	const uint32_t handle = handle_of(thread);
	struct smc event;

	do {
		event = SMC(RM_SMC_SHIELD_RUN, handle, result, false);
		REQUIRE(event.r[0] == RM_OK);
	} while (event.r[1] == handle);
	return event;
}
