/* SPDX-License-Identifier: BSD-2-Clause */
/* Parts of the victim whose every instruction and register must be known. */
#include <asm/unistd.h>

	.syntax	unified
	.arm
	.text

	.macro	function name
	.global	\name
	.type	\name, %function
\name:
	.endm

	.balign	4096
	function return_1
	mov	r0, #1
	bx	lr

	.balign	4096
	function return_2
	mov	r0, #2
	bx	lr
	.balign	4096

/*
 * Waits in pause() until a signal or the attacker ends that. Then calls
 * after_wait(how sp moved, how lr moved). r4 and r5 keep the two.
 */
	function wait_in_kernel
	mov	r4, sp
	mov	r5, lr
	mov	r7, #__NR_pause
	svc	#0
	sub	r0, sp, r4
	sub	r1, lr, r5
	mov	sp, r4
	b	after_wait

/* The same bytes do different things in each instruction set. */
	function wait_then_fall_through
	mov	r7, #__NR_pause
	svc	#0
	/* In Thumb, a branch to 1f. In ARM, mov lr, #4. */
	.inst	0xe3a0e004
	mov	r0, #0
	b	2f
	.thumb
1:	movs	r0, #1
	adr	r2, 2f
	bx	r2
	.arm
	.balign	4
2:	mov	r1, #0
	b	after_wait
