/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Code for the kernel to run, with arguments in r0 and r1. It is data here, and
 * each write to "p13" is one to p15 once place_payload() has copied it.
 */
#include <abi/smc.h>

	.syntax	unified
	.arch	armv7-a
	.data

	.macro	begin name
	.balign	4
	.global	\name, \name\()_end
\name:
	.endm

	/* Sets a register to r0, and returns what it then held. */
	.macro	try_register name, crn, op
	begin	\name
	mrs	r3, cpsr
	cpsid	i
	mrc	p15, 0, r2, \crn, c0, \op
	mcr	p13, 0, r0, \crn, c0, \op
	mrc	p15, 0, r0, \crn, c0, \op
	mcr	p13, 0, r2, \crn, c0, \op
	msr	cpsr_c, r3
	bx	lr
\name\()_end:
	.endm

	.thumb
	try_register set_vbar_thumb, c12, 0

	.arm
	try_register set_vbar, c12, 0
	try_register set_sctlr, c1, 0

	begin	set_cpacr
	mcr	p15, 0, r0, c1, c0, 2
	isb
	bx	lr
set_cpacr_end:

	begin	get_sctlr
	mrc	p15, 0, r0, c1, c0, 0
	bx	lr
get_sctlr_end:

	begin	get_vbar
	mrc	p15, 0, r0, c12, c0, 0
	bx	lr
get_vbar_end:

	/* Returns the word at r1, read with a register set to r0. */
	.macro	read_with name, crn, op, afresh=1
	begin	\name
	mrs	r3, cpsr
	cpsid	i
	mrc	p15, 0, r2, \crn, c0, \op
	mcr	p13, 0, r0, \crn, c0, \op
	.if	\afresh
	mcr	p15, 0, r0, c8, c7, 0
	.endif
	isb
	ldr	r0, [r1]
	mcr	p13, 0, r2, \crn, c0, \op
	mcr	p15, 0, r0, c8, c7, 0
	isb
	msr	cpsr_c, r3
	bx	lr
\name\()_end:
	.endm

	read_with read_with_dacr, c3, 0
	read_with read_with_ttbr1, c2, 1
	read_with read_with_asid, c13, 1, afresh=0

	/* Breakpoint 0 at address r0, with control word r1. */
	begin	set_breakpoint
	mrc	p14, 0, r2, c0, c2, 2
	orr	r2, r2, #(1 << 15)
	mcr	p14, 0, r2, c0, c2, 2
	mcr	p14, 0, r0, c0, c0, 4
	mcr	p14, 0, r1, c0, c0, 5
	isb
	bx	lr
set_breakpoint_end:

	/* For a core with its MMU off: replaces the last word with what it names. */
	begin	fetch_and_stop
	adr	r1, 2f
	ldr	r0, [r1]
	ldr	r0, [r0]
	str	r0, [r1]
1:	wfi
	b	1b
2:	.word	0
fetch_and_stop_end:

	.macro	constant register, value
	movw	\register, #(\value) & 0xffff
	movt	\register, #(\value) >> 16
	.endm

	/* These two take a space, an address in it, and a mailbox for r5. */
	.arch_extension sec
	begin	switch_and_jump
	cpsid	i
	mov	r4, r1
	mov	r5, r2
	mov	r1, r0
	constant r0, RM_SMC_SWITCH
	smc	#0
	bx	r4
switch_and_jump_end:

	begin	run_user_only
	cpsid	i
	mov	r5, r2
	mov	r2, r1
	mov	r1, r0
	mrs	r3, cpsr
	constant r0, RM_SMC_RUN_USER_ONLY
	smc	#0
	udf	#0
run_user_only_end:

	/* Leaves what a forged VBAR then held in the mailbox: r0, or later r5. */
	begin	note_vbar
	mov	r5, r0
	mrc	p15, 0, r2, c12, c0, 0
	constant r0, 0x12345600
	mcr	p13, 0, r0, c12, c0, 0
	mrc	p15, 0, r0, c12, c0, 0
	mcr	p13, 0, r2, c12, c0, 0
	str	r0, [r5]
	/* Linux could not report the end under tables that it does not expect. */
	ldr	r1, [r5, #12]
	constant r0, RM_SMC_SWITCH
	smc	#0
	udf	#0
note_vbar_end:

	/* In user mode: the ioctl that the mailbox at r5 describes. */
	begin	call_ioctl
	ldmib	r5, {r0, r1}
	add	r2, r5, #16
	mov	r7, #54
	svc	#0
	udf	#0
call_ioctl_end:
