/* SPDX-License-Identifier: BSD-2-Clause */
/* The means to start a shielded app (victim/victim.h), and to be its kernel. */
#ifndef ATTACK_SHIELDED_H
#define ATTACK_SHIELDED_H

#include <abi/shield.h>
#include <signal.h>
#include <sys/user.h>

#include "../victim/victim.h"

#define VICTIM "./shield-victim"

struct victim {
	pid_t pid; /* which leads a process group */
	int input, output;
	/* Once it has said that it is ready: which process did, and its address. */
	pid_t speaker;
	uint32_t address;
};

struct victim start_victim(const char *program, const char *role, bool traced);
void await_victim(struct victim *victim);
/* Lets it go on, and returns whether it says that the attack had its effect. */
bool victims_verdict(struct victim *victim);
void kill_victim(struct victim *victim);
/* For LEAVES_PICTURE: the host now looks at the panel, and then ends us. */
void await_judgement(void) __attribute__((noreturn));

/* Where the victim has stopped. What the lie leaves here is what it gets. */
struct stop {
	struct victim *victim;
	enum {
		AT_START,
		BEFORE_CALL,
		AFTER_CALL,
		AT_SIGNAL
	} kind;
	uint32_t call, hint;
	struct user_regs regs;
	siginfo_t signal;
};

/* Has `lie` see the victim's start, and every stop from its cue on. */
bool trace_victim(struct victim *victim, void (*lie)(struct stop *stop));
bool lie_to(const char *role, void (*lie)(struct stop *stop));

/* These two reach the shadow's memory, and so its bounce areas. */
bool peek(pid_t process, uint32_t address, void *bytes, size_t size);
bool poke(pid_t process, uint32_t address, const void *bytes, size_t size);

uint32_t handle_of(pid_t thread);
/* Runs a stopped thread without Linux, until it needs more than another turn. */
struct smc run_by_hand(pid_t thread, uint32_t result);

#endif
