/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * rm_siphash128() for the secure world: see gate/siphash.h.
 *
 *	on entry	r0 tag, r1 key, r2:r3 direction, stack: message, size
 *	r1		the next whole block
 *	r2		where the whole blocks end
 *	r3		size
 *	the rest	as in siphash_rounds.inc
 */
	.syntax	unified
	.arch	armv7-a
	.arm

#include "siphash_rounds.inc"

#define SAVED_BYTES 40

	.section .text.rm_siphash128, "ax", %progbits
	.balign	4
	.global	rm_siphash128
	.type	rm_siphash128, %function
rm_siphash128:
	push	{r0, r4-r11, lr}
	ldr	v2l, [r1]
	ldr	v2h, [r1, #4]
	ldr	v3l, [r1, #8]
	ldr	v3h, [r1, #12]
	sip_start
	mov	ml, r2
	mov	mh, r3
	ldr	r1, [sp, #SAVED_BYTES]
	ldr	r3, [sp, #SAVED_BYTES + 4]
	bic	r2, r3, #7
	add	r2, r1, r2
	b	2f

1:	ldr	ml, [r1], #4
	ldr	mh, [r1], #4
2:	sip_absorb
	cmp	r1, r2
	bne	1b

	mov	ml, #0
	mov	mh, #0
	ands	r2, r3, #7
	beq	4f
3:	subs	r2, r2, #1
	ldrb	spare, [r1, r2]
	sip_shift_in	spare
	bne	3b
4:	add	r3, r3, #8
	orr	mh, mh, r3, lsl #24
	sip_absorb
	sip_finish

	pop	{r0}
	sip_store_tag	r0
	/* This wipes the flags too, and the pop wipes the rest of the state. */
	subs	ml, ml, ml
	pop	{r4-r11, pc}
	.size	rm_siphash128, . - rm_siphash128

	.section .note.GNU-stack, "", %progbits
