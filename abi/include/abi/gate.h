/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The contract between the monitor and an app's gate. Assembly includes this.
 *
 * The gate is ARM code at the manifest's gate address:
 *
 *	gate + 0:	svc #0		with r7 = RM_GATE_SYSCALL
 *	gate + 4:	bx lr		the caller comes back here
 *	gate + 8:	the body, which ends at an svc of its own
 *
 * In a process that is not attested the svc reaches Linux, which answers
 * -ENOSYS. In one that is, Linux never sees it. The monitor saves the thread's
 * registers, opens the key domain and enters the body with:
 *
 *	r0	operation		r8-r11	the register share of its key
 *	r1	input			r12	RM_GATE_KEY_PAGE
 *	r2	length in bytes		r4-r7, sp, lr and the flags: zero
 *	r3	output, or the tag to verify
 *
 * A key is its page share XOR its register share, as four little-endian words.
 * At the body's svc the monitor closes the domain and resumes at gate + 4 with
 * the saved registers and the body's r0. On any other exception it closes the
 * domain and shows Linux the saved registers at gate + 0, so the body runs
 * again from its start: it must not overwrite its own input.
 *
 * A shielded app may make that svc from any ARM code. If its manifest names no
 * gate, as when it is in a shared library, the body is that of RM_SHIELD_GATE.
 */
#ifndef ABI_GATE_H
#define ABI_GATE_H

#include <abi/mmu.h>

/* In the range of ARM's private calls that Linux leaves unassigned. */
#define RM_GATE_SYSCALL 0x0f07a0
#define RM_GATE_RETURN 4
#define RM_GATE_BODY 8

/* The monitor answers this one itself: r0 = 0, r1 = the session. */
#define RM_GATE_SESSION 0
/* Writes the RM_MAC_SIZE-byte tag of RM_MAC_REQUEST || input. */
#define RM_GATE_MAC_REQUEST 1
/* Compares the tag of RM_MAC_REPLY || input with the one at r3. */
#define RM_GATE_VERIFY_REPLY 2
/* Whole 8-byte blocks of two little-endian words, under the TEA key. */
#define RM_GATE_TEA_ENCRYPT 3
#define RM_GATE_TEA_DECRYPT 4

/* The body's r0. */
#define RM_GATE_OK 0
#define RM_GATE_MISMATCH 1
#define RM_GATE_REFUSED 2

#define RM_GATE_MAX_LENGTH 8192

/*
 * Alone in its 2 MiB slot. The gate refuses a pointer from RM_USER_END up, so
 * this is out of reach of RM_GATE_MAX_LENGTH.
 */
#define RM_GATE_KEY_PAGE 0x7f800000
#define RM_GATE_MAC_SHARE 0
#define RM_GATE_TEA_SHARE 16
#define RM_GATE_KEY_SIZE 16

#define RM_MAC_SIZE 16
#define RM_MAC_REQUEST 1
#define RM_MAC_REPLY 2

#endif
