/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Code for the kernel to run, with arguments in r0 and r1. It is data here, and
 * each write to "p13" is one to p15 once place_payload() has copied it.
 */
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
	try_register set_asid, c13, 1

	begin	get_sctlr
	mrc	p15, 0, r0, c1, c0, 0
	bx	lr
get_sctlr_end:

	begin	get_vbar
	mrc	p15, 0, r0, c12, c0, 0
	bx	lr
get_vbar_end:

	/* Returns the word at r1, read with a register set to r0. */
	.macro	read_with name, crn, op
	begin	\name
	mrs	r3, cpsr
	cpsid	i
	mrc	p15, 0, r2, \crn, c0, \op
	mcr	p13, 0, r0, \crn, c0, \op
	mcr	p15, 0, r0, c8, c7, 0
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
