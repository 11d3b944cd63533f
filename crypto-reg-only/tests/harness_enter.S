/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * void harness_enter(uint32_t registers[16], const void *body)
 *
 * Enters the body with r0 to r12 from the array, and sp, lr and the flags zero.
 * harness_leave stands in for its svc: it writes r0 to lr and the APSR to the
 * array, and returns. s0 holds the array meanwhile, and s1 the stack pointer.
 */
	.syntax	unified
	.arch	armv7-a
	.fpu	vfpv3
	.arm
	.text

	.global	harness_enter
	.type	harness_enter, %function
harness_enter:
	push	{r4-r11, lr}
	mov	r2, sp
	vmov	s0, s1, r0, r2
	str	r1, [r0, #13 * 4]
	mov	sp, #0
	mov	lr, #0
	msr	APSR_nzcvq, #0
	ldm	r0, {r0-r12, pc}

	.global	harness_leave
	.type	harness_leave, %function
harness_leave:
	vmov	s2, r0
	vmov	r0, s0
	stmib	r0, {r1-r12}
	vstr	s2, [r0]
	str	sp, [r0, #13 * 4]
	str	lr, [r0, #14 * 4]
	mrs	r1, APSR
	str	r1, [r0, #15 * 4]
	vmov	r1, s1
	mov	sp, r1
	pop	{r4-r11, pc}

	.section .note.GNU-stack, "", %progbits
