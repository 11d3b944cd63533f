/* SPDX-License-Identifier: BSD-2-Clause */
/* What the short cuts in entry.S share with the C. */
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

#endif
