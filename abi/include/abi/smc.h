/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The monitor's calls: SMC32 fast calls in the SiP range. r0 comes back with a
 * result from abi/mmu.h, or RM_SMC_UNKNOWN. Registers that are not named
 * as results keep their values. Before the handover, every call but the handover is
 * RM_OUT_OF_TURN. Assembly includes this.
 */
#ifndef ABI_SMC_H
#define ABI_SMC_H

#include <abi/mmu.h>

#define RM_SMC_BASE 0x82000100
#define RM_SMC_UNKNOWN 0xffffffff

/*
 * Every core that has been started makes this call, and it returns on all of
 * them together, under the monitor's tables. It works once.
 * r1, r2: the start and the end of kernel text, in whole sections
 * r3:     the guarded vectors, in that text
 * r4:     a bit for each core that is online
 * RM_DENIED or RM_FORBIDDEN_CODE: r1 = the address that breaks a rule, or 0
 * for a core's registers.
 */
#define RM_SMC_HANDOVER (RM_SMC_BASE + 0)

/* Makes space r1 current on this core. RM_DENIED if it is user-only. */
#define RM_SMC_SWITCH (RM_SMC_BASE + 1)

/*
 * Maps one page, in place of whatever was there.
 * r1: the space; ignored for a kernel address
 * r2: the address
 * r3: Linux's small-page descriptor for it
 * r4: RM_ACCESS_*
 * RM_DENIED, RM_FULL, RM_PROXIED, RM_BUSY; and RM_FORBIDDEN_CODE for a page that
 * only a user-only space can execute.
 */
#define RM_SMC_MAP (RM_SMC_BASE + 2)

/*
 * Unmaps the pages from r2 to r3, both included, in space r1 or in the kernel.
 * No core's TLB holds them on return. Mappings from the handover stay.
 */
#define RM_SMC_UNMAP (RM_SMC_BASE + 3)

/* Makes every page of space r1 read-only. */
#define RM_SMC_WRITE_PROTECT (RM_SMC_BASE + 4)

/*
 * Writes r2 to the device register at physical address r1. Bits that are not
 * Linux's keep their values. RM_DENIED if it has none.
 */
#define RM_SMC_WRITE_REGISTER (RM_SMC_BASE + 5)

/*
 * Locks this core's space to a session from RM_PTA_LAUNCH, and creates its
 * first thread, at the manifest's entry.
 * r1: the session; r2: the thread's stack pointer
 * Result r1: the thread. RM_BUSY if the space is current on another core.
 * RM_DENIED if the app is shielded.
 */
#define RM_SMC_ATTEST (RM_SMC_BASE + 6)

/*
 * Returns to an attested thread, and so does not return if all is well.
 * r1: the thread; r2: its r0, used only as a system call's result
 * r3: pc; r4: cpsr; r5: sp; r6: lr; r7: its TLS register
 * The monitor uses its own copy of every register. If r3 to r7 differ from it,
 * or the thread is already running, the attestation ends: RM_ENDED.
 */
#define RM_SMC_RESUME (RM_SMC_BASE + 7)

/*
 * Creates the thread that thread r1 is asking for in clone().
 * Result r1: the new thread. RM_FULL, RM_ENDED.
 */
#define RM_SMC_SPAWN (RM_SMC_BASE + 8)

/*
 * Turns a thread to a signal handler that its app has registered.
 * r1: the thread; r2, r3: the interrupted r0 and pc, as for RM_SMC_RESUME
 * r4: the signal; r5: the handler; r6: the signal frame
 * RM_ENDED.
 */
#define RM_SMC_SIGNAL (RM_SMC_BASE + 9)

/* Forgets thread r1. */
#define RM_SMC_EXIT_THREAD (RM_SMC_BASE + 10)

/*
 * Result r1: 0 while session r1 lasts, and then why it ended, as an enum
 * rushmore_status; r2: at what address.
 */
#define RM_SMC_QUERY (RM_SMC_BASE + 11)

/*
 * Ends session r1, wipes its key, unlocks its space and forgets it. Follow with
 * RM_PTA_REAP. Results as for RM_SMC_QUERY. RM_BUSY.
 */
#define RM_SMC_END (RM_SMC_BASE + 12)

/*
 * Returns to user mode in a user-only space, and so does not return if all is
 * well. The next exception reaches Linux's vectors with the current space back.
 * r1: the user-only space; r2: pc
 * r3: cpsr, of which only the flags and the T, E and IT bits count
 * The thread's r0 to r3 are in the lr of supervisor, abort, undefined and IRQ
 * mode, in that order. Its other registers are in their places.
 * RM_INVALID for any other space. RM_DENIED if the current one is locked.
 */
#define RM_SMC_RUN_USER_ONLY (RM_SMC_BASE + 13)

/*
 * Maintains the normal world's lines in the outer cache, whose controller Linux
 * can only read, and then drains its buffers.
 * r1: RM_CACHE_*
 * r2: a physical address; r3: a size, which may be 0
 * It acts on every line that the range touches. RM_INVALID if the range is over
 * RM_CACHE_MAX_SIZE, or if r1 is anything else.
 */
#define RM_SMC_MAINTAIN_CACHE (RM_SMC_BASE + 14)
#define RM_CACHE_CLEAN 1
#define RM_CACHE_INVALIDATE 2
#define RM_CACHE_CLEAN_AND_INVALIDATE 3
#define RM_CACHE_MAX_SIZE 0x4000

/*
 * Makes a shielded space for a session from RM_PTA_LAUNCH (abi/shield.h).
 * r1: the session; r2: the stack that Linux made, with the arguments
 * Result r1: the first thread. RM_FULL. RM_DENIED if the app is unshielded.
 */
#define RM_SMC_SHIELD_START (RM_SMC_BASE + 15)

/*
 * Runs a shielded thread until it needs Linux.
 * r1: the thread
 * r2: its system call's result; after a fault, 0 or the signal for it
 * r3: not 0 if a signal has been left in its bounce area
 * Result r12: RM_SHIELD_*, with r1 to r7. RM_OUT_OF_TURN if it is running.
 * It may also zero each mode's lr and spsr, the caller's too, and FIQ mode's r8.
 */
#define RM_SMC_SHIELD_RUN (RM_SMC_BASE + 16)

/*
 * Maps one of Linux's pages in the shared part of shielded space r1.
 * r2: the address; r3: Linux's small-page descriptor for it
 * RM_DENIED unless it is memory that Linux can write. RM_FULL: ask again.
 */
#define RM_SMC_SHIELD_SHARE (RM_SMC_BASE + 17)

/*
 * Unmaps some of the shared pages of shielded space r1, from r2 up to r3.
 * Result r1: where to go on from.
 */
#define RM_SMC_SHIELD_UNSHARE (RM_SMC_BASE + 18)

/*
 * Takes over the copy that shielded space r1 has made of itself for fork().
 * Result r1: the copy's thread.
 */
#define RM_SMC_SHIELD_ADOPT (RM_SMC_BASE + 19)

/* Ends shielded space r1, wipes it and forgets it. RM_BUSY: ask again. */
#define RM_SMC_SHIELD_END (RM_SMC_BASE + 20)

/*
 * With r1 = 0, takes the next touch that is Linux's, as a struct rm_touch in r1 to r4.
 * Otherwise result r1 is whether a touch waits for session r1. The secure world raises
 * the interrupt of the device tree's "rushmore,touch" node after each.
 */
#define RM_SMC_TOUCH (RM_SMC_BASE + 21)

#define RM_SMC_COUNT 22

#endif
