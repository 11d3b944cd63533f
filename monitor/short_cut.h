/* SPDX-License-Identifier: BSD-2-Clause */
/* What the short cuts in entry.S share with the C. trap.c checks the numbers. */
#ifndef MON_SHORT_CUT_H
#define MON_SHORT_CUT_H

#define HIGH_VECTORS 0xffff0000

/* The monitor acts on these system calls, and on some of ARM's private ones. */
/* clang-format off */
#define NOTED_SYSCALLS(X) \
	X(SIGRETURN, 119) \
	X(CLONE, 120) \
	X(RT_SIGRETURN, 173) \
	X(RT_SIGACTION, 174) \
	X(SIGALTSTACK, 186)
/* clang-format on */
#define PRIVATE_SYSCALLS 0x0f0000

#define CORE_IN_GATE 72

#define THREAD_STATE 0
#define THREAD_PROCESS 4
#define THREAD_REGS 8
/* Then lr, pc, cpsr, the TLS register and the size of the svc. */
#define THREAD_SP 60
#define THREAD_SVC_SIZE 80
#define THREAD_CLONE 84
#define THREAD_BYTES 96
#define THREAD_SUSPENDED 1
#define THREAD_RUNNING 2

#define PROCESS_SESSION 0
#define PROCESS_SPACE 4
#define PROCESS_RUNNING 8
#define PROCESS_THREADS 12

#define SESSION_STATE 4
#define SESSION_LIVE 3

#define HANDLE_NUMBER_BITS 8
#define HANDLE_NUMBERS 128

#endif
