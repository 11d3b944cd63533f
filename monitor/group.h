/* SPDX-License-Identifier: BSD-2-Clause */
/* The threads of each live process, and the space that they share. Everything here needs the lock. */
#ifndef MON_GROUP_H
#define MON_GROUP_H

#include <monitor/process.h>

#include "core.h"

#define MON_THREADS 128
#define MON_SIGNALS 64
#define MON_SIGNAL_FRAMES 128

/* Where a thread left off. */
struct mon_context {
	struct mon_regs regs;
	uint32_t tls;
	/* In a system call, the size of its svc; otherwise 0. */
	uint32_t svc_size;
};

struct mon_thread {
	enum {
		MON_UNUSED,
		MON_SUSPENDED,
		MON_RUNNING
	} state;
	struct mon_group *group;
	struct mon_context context;
	/* In clone(): the new thread is still to be made, or has been. */
	enum {
		MON_NOT_CLONING,
		MON_MAY_SPAWN,
		MON_SPAWNED
	} clone;
	uint32_t signal_stack, signal_stack_size;
};

struct mon_group {
	struct mon_process *process;
	/* Locked to the process; 0 once that is over and no thread runs. */
	uint32_t space;
	unsigned int threads_running;
	struct mon_thread threads[MON_THREADS];

	/* Linux may still be delivering to the handler before the latest. */
	struct mon_handler {
		uint32_t entry, restorer;
	} handlers[MON_SIGNALS][2];

	/* What each running signal handler interrupted. */
	struct mon_signal_frame {
		const struct mon_thread *owner;
		uint32_t address, serial;
		struct mon_context context;
	} frames[MON_SIGNAL_FRAMES];
	uint32_t frames_made;
};

static inline bool mon_is_live(const struct mon_group *group)
{
	return group->process->state == MON_LIVE;
}

/* group.c. Those that take a core are the calls of abi/smc.h. */
struct mon_group *mon_find_group(uint32_t id);
/* Ends the attestation, and returns RM_ENDED. */
uint32_t mon_violation(struct mon_group *group, enum rushmore_status reason,
		       uint32_t address);
uint32_t mon_map(struct mon_core *core);
uint32_t mon_attest(struct mon_core *core);
uint32_t mon_query(struct mon_core *core);
uint32_t mon_end(struct mon_core *core);

/* thread.c */
uint32_t mon_new_thread(struct mon_group *group,
			const struct mon_context *context, uint32_t *handle);
/* The thread, if Linux may act on it. If not, its attestation is over. */
struct mon_thread *mon_find_suspended(uint32_t handle);
/* Takes a system call's result, or its restart. False if `pc` is neither. */
bool mon_settle(struct mon_thread *thread, uint32_t r0, uint32_t pc);
uint32_t mon_resume(struct mon_core *core);
uint32_t mon_spawn(struct mon_core *core);
uint32_t mon_exit_thread(struct mon_core *core);

/* signal.c. These two return false if the word at `*absent` is not mapped. */
bool mon_note_sigaction(struct mon_thread *thread, uint32_t *absent);
bool mon_note_sigaltstack(struct mon_thread *thread, uint32_t *absent);
void mon_note_sigreturn(struct mon_thread *thread);
void mon_forget_signal_frames(struct mon_thread *thread);
uint32_t mon_signal(struct mon_core *core);

/* gate.c */
bool mon_gate_enter(struct mon_core *core);
void mon_gate_leave(struct mon_core *core);
void mon_gate_rewind(struct mon_core *core);

#endif
