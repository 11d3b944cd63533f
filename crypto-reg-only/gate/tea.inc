/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * TEA: 32 cycles on each block of two little-endian words.
 *
 *	r4, r5	the block	r8-r11	the key
 *	r6	sum		r12	the offset of the block
 *	r7	delta		r0, lr	scratch
 */

#define TEA_DELTA 0x9e3779b9
/* Enough that the loop's savings pay for the monitor's two traps. */
#define TEA_CYCLES_UNROLLED 4

left	.req	r4
right	.req	r5
sum	.req	r6
delta	.req	r7
offset	.req	r12

.macro	tea_half	operation, to, from, key_a, key_b
	add	r0, \key_a, \from, lsl #4
	add	lr, \from, sum
	eor	r0, r0, lr
	add	lr, \key_b, \from, lsr #5
	eor	r0, r0, lr
	\operation	\to, \to, r0
.endm

.macro	tea_encrypt_block
	mov	sum, #0
2:	.rept	TEA_CYCLES_UNROLLED
	add	sum, sum, delta
	tea_half	add, left, right, r8, r9
	tea_half	add, right, left, r10, r11
	.endr
	cmp	sum, delta, lsl #5
	bne	2b
.endm

.macro	tea_decrypt_block
	lsl	sum, delta, #5
2:	.rept	TEA_CYCLES_UNROLLED
	tea_half	sub, right, left, r10, r11
	tea_half	sub, left, right, r8, r9
	sub	sum, sum, delta
	.endr
	cmp	sum, #0
	bne	2b
.endm

.macro	tea	cipher
	tst	length, #7
	bne	.Lrefuse
	cmp	length, #0
	beq	.Ldone
	refuse_overlap	length
	join_shares	RM_GATE_TEA_SHARE
	mov32	delta, TEA_DELTA
	mov	offset, #0
1:	add	r0, in, offset
	ldr	left, [r0]
	ldr	right, [r0, #4]
	\cipher
	add	r0, out, offset
	str	left, [r0]
	str	right, [r0, #4]
	add	offset, offset, #8
	cmp	offset, length
	blo	1b
.endm
