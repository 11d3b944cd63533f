/* SPDX-License-Identifier: BSD-2-Clause */
/* What Linux needs to know of the integrity monitor. Assembly includes this. */
#ifndef ABI_MMU_H
#define ABI_MMU_H

/*
 * Space N has ASID N, and translates the addresses below RM_USER_END. Space 0
 * is always empty. All spaces share one table from RM_KERNEL_START up.
 */
#define RM_SPACES 256
#define RM_USER_END 0x7f000000
#define RM_KERNEL_START 0x80000000

/*
 * The last spaces are user-only: no privileged code runs while one is loaded.
 * A write to an MMU register is undefined in user mode, so they execute Linux's
 * own pages, with no copy and no scan.
 */
#define RM_USER_ONLY_SPACES 32
#define RM_FIRST_USER_ONLY (RM_SPACES - RM_USER_ONLY_SPACES)

/* The access that faulted, for which a mapping is wanted. */
#define RM_ACCESS_WRITE 1
#define RM_ACCESS_EXECUTE 2
/* Linux has not changed the page since it last asked to execute it. */
#define RM_ACCESS_UNCHANGED 4

#define RM_OK 0
/* An argument names nothing. */
#define RM_INVALID 1
/* It would break a rule. */
#define RM_DENIED 2
/* Not in this state. */
#define RM_OUT_OF_TURN 3
/* A pool is full: unmap something, and ask again. */
#define RM_FULL 4
/* The page may hold a write to an MMU register. */
#define RM_FORBIDDEN_CODE 5
/* The page is mapped read-only: use RM_SMC_WRITE_REGISTER. */
#define RM_PROXIED 6
/* Another core must leave user mode first: ask again. */
#define RM_BUSY 7
/* The attestation is over. */
#define RM_ENDED 8
/* Between the monitor's own parts: a locked space was asked to break a rule. */
#define RM_WRONG_PAGE 9
#define RM_FOREIGN_CODE 10

#endif
