/* SPDX-License-Identifier: BSD-2-Clause */
/* Signals. The handlers, the masks and the frames are all in secure memory. */
#ifndef RT_SIGNAL_H
#define RT_SIGNAL_H

#include "runtime.h"

/* Linux's header for these has types of the C library's. */
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGSEGV 11
#define SIGCHLD 17
#define SIGSTOP 19
#define SIGSYS 31
#define SIG_DFL 0
#define SIG_IGN 1
#define SA_SIGINFO 0x00000004U
#define SA_RESTORER 0x04000000U
#define SA_ONSTACK 0x08000000U
#define SA_NODEFER 0x40000000U
#define SA_RESETHAND 0x80000000U

#define RT_SIGNAL_BIT(signal) (1ULL << ((signal)-1))

struct rt_siginfo {
	uint32_t signal, error;
	int32_t code;
	/* For a fault, its address. For a timer: its id, overruns and value. */
	uint32_t fields[29];
};

/* signal.c */
void rt_signals_start(struct rt_thread *thread);
void rt_signals_vfork_locked(struct rt_thread *child);
void rt_take_signal(struct rt_thread *thread);
void rt_take_fault(struct rt_thread *thread);
void rt_set_mask(struct rt_thread *thread, uint64_t mask);
/*
 * Around a call with a mask of its own, at `from` if that is not 0. `*sent` is
 * Linux's copy. The second takes the call's result, and returns it.
 */
int32_t rt_begin_masked(struct rt_thread *thread, uint32_t from, uint32_t size,
			uint32_t *sent);
int32_t rt_end_masked(struct rt_thread *thread, int32_t result);

/* frame.c. False if the stack has no room for the frame. */
bool rt_enter_handler(struct rt_thread *thread, const struct rt_action *action,
		      const struct rt_siginfo *info);

#endif
