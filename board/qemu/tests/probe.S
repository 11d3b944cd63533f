/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs one routine at a time for the host, in the world and mode that it asks
 * for. It is linked at 0, in the boot ROM, which both worlds can execute.
 *
 * A routine takes r0 to r2, leaves its result in r0, and ends with an exception:
 * normally its own SVC. Monitor mode keeps the mailbox's address in its sp.
 */
#define MAILBOX 0x00900000
#define BUSY 0
#define RESULT 8 /* r0, and the number of the vector */
#define REQUEST 16 /* r0, r1, r2, SCR, CPSR, entry */

#define MODE_MONITOR 0x16
#define SCTLR_M 1
#define DBGDSCR_MONITOR (1 << 15)
/* QEMU matches in secure privileged modes only with HMC, bit 13, set. */
#define BREAK_IN_ANY_MODE 0x21e7
#define WATCH_ANY_ACCESS 0x21ff

	.syntax	unified
	.arm
	.arch	armv7-a
	.arch_extension sec

.macro	vector_table
	.balign	32
	b	reset
	.irp	vector, undefined, svc, prefetch_abort, data_abort
	b	on_\vector
	.endr
.endm

	vector_table
	.balign	0x1000
spare_vectors:
	vector_table

	.balign	32
monitor_vectors:
	b	.
	b	.
	b	finish

/* r12 = 1 skips undefined instructions. */
on_undefined:
	cmp	r12, #1
	movseq	pc, lr
	mov	r1, #1
	smc	#0
on_svc:
	mov	r1, #2
	smc	#0
on_prefetch_abort:
	mov	r1, #3
	smc	#0
on_data_abort:
	mov	r1, #4
	smc	#0

reset:
	cps	#MODE_MONITOR
	ldr	sp, =MAILBOX
	ldr	r0, =monitor_vectors
	mcr	p15, 0, r0, c12, c0, 1
wait:
	ldr	r0, [sp, #BUSY]
	cmp	r0, #0
	beq	wait
	dmb
	add	r0, sp, #REQUEST
	ldm	r0, {r0-r4, lr}
	mcr	p15, 0, r3, c1, c1, 0
	msr	spsr_cxsf, r4
	mov	r12, #0
	movs	pc, lr

finish:
	strd	r0, r1, [sp, #RESULT]
	mov	r0, #0
	dmb
	str	r0, [sp, #BUSY]
	b	wait

load:
	ldr	r0, [r0]
	svc	#0

store:
	str	r1, [r0]
	svc	#0

/* Monitor mode has no SVC to end with, so it goes straight to the end. */
.macro	write_cp15 crn, crm, opc2
mcr_\crn\()_\crm\()_\opc2:
	mcr	p15, 0, r0, c\crn, c\crm, \opc2
	mrs	r1, cpsr
	and	r1, r1, #0x1f
	cmp	r1, #MODE_MONITOR
	svcne	#0
	mov	r1, #2
	b	finish
.endm

	write_cp15 1, 0, 0	/* SCTLR */
	write_cp15 2, 0, 0	/* TTBR0 */
	write_cp15 3, 0, 0	/* DACR */
	write_cp15 7, 1, 0	/* ICIALLUIS */
	write_cp15 7, 6, 1	/* DCIMVAC */
	write_cp15 7, 10, 1	/* DCCMVAC */
	.irp	opc2, 0, 1, 2, 3
	write_cp15 8, 3, \opc2	/* the TLB's, by ASID or address */
	.endr
	write_cp15 13, 0, 1	/* CONTEXTIDR */
	write_cp15 15, 0, 1	/* the diagnostic register */

read_dfsr:
	mrc	p15, 0, r0, c5, c0, 0
	svc	#0

allow_aborts:
	cpsie	a
	isb
	svc	#0

/* Calls the function at r2 with the MMU on and the table at r1. */
call_translated:
	mcr	p15, 0, r1, c2, c0, 0
	mov	r3, #1
	mcr	p15, 0, r3, c3, c0, 0
	mcr	p15, 0, r3, c8, c7, 0
	mrc	p15, 0, r4, c1, c0, 0
	orr	r3, r4, #SCTLR_M
	mcr	p15, 0, r3, c1, c0, 0
	isb
	blx	r2
	mcr	p15, 0, r4, c1, c0, 0
	isb
	svc	#0

load_and_return:
	ldr	r0, [r0]
	bx	lr

/* Breaks on the instruction at r0 and watches the word at r1. */
arm_debug:
	mcr	p14, 0, r0, c0, c0, 4
	ldr	r0, =BREAK_IN_ANY_MODE
	mcr	p14, 0, r0, c0, c0, 5
	mcr	p14, 0, r1, c0, c0, 6
	ldr	r0, =WATCH_ANY_ACCESS
	mcr	p14, 0, r0, c0, c0, 7
	mov	r0, #DBGDSCR_MONITOR
	mcr	p14, 0, r0, c0, c2, 2
	isb
	svc	#0

	.ltorg
