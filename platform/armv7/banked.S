/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The A9 reaches a mode's banked registers only from that mode, and leaving
 * monitor mode with SCR.NS set would leave the secure world as well.
 */
#include <arm.h>
#include <arm32_macros.S>
#include <asm.S>

	/* Changes to mode r0, with all masked. r3 keeps the SCR. */
	.macro	enter_mode
	read_scr r3
	bic	ip, r3, #SCR_NS
	write_scr ip
	isb
	orr	r0, r0, #(CPSR_I | CPSR_F)
	msr	cpsr_c, r0
	.endm

	.macro	return_to_monitor
	cps	#CPSR_MODE_MON
	write_scr r3
	isb
	bx	lr
	.endm

/* r0: the mode; r1: struct hal_banked */
FUNC hal_read_banked , :
	enter_mode
	mov	r0, lr
	mrs	r2, spsr
	stm	r1, {r0, r2}
	return_to_monitor
END_FUNC hal_read_banked

/* r0: the mode; r1: lr; r2: spsr */
FUNC hal_write_banked , :
	enter_mode
	mov	lr, r1
	msr	spsr_fsxc, r2
	return_to_monitor
END_FUNC hal_write_banked
