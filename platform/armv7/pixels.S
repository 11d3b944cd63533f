/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The NEON routines of hal/simd.h. Byte-sized loads take any alignment.
 *
 * In each converter:
 *	r0	to		q0	blue of 16 pixels	q2	red
 *	r1	from		q1	green			q3	alpha
 *	r2	pixels left
 */
#include <arm32_macros.S>
#include <asm.S>

	.syntax	unified
	.fpu	neon

/* Runs `load` on each group of 16 pixels, four groups a turn while it can. */
.macro convert load
	subs	r2, r2, #64
	blo	2f
1:	.rept	4
	\load
	store_pixels
	.endr
	subs	r2, r2, #64
	bhs	1b
2:	adds	r2, r2, #64
	bxeq	lr
3:	\load
	store_pixels
	subs	r2, r2, #16
	bne	3b
	bx	lr
.endm

.macro store_pixels
	vst4.8	{d0, d2, d4, d6}, [r0]!
	vst4.8	{d1, d3, d5, d7}, [r0]!
.endm

/* Each vsri of a register into itself repeats a component's top bits. */
.macro load_rgb565
	vld2.8	{d2-d5}, [r1]!		/* q1 = gggbbbbb, q2 = rrrrrggg */
	vshl.i8	q0, q1, #3
	vshr.u8	q1, q1, #3
	vsli.8	q1, q2, #5
	vsri.8	q0, q0, #5
	vsri.8	q2, q2, #5
	vsri.8	q1, q1, #6
.endm

.macro load_rgb888
	vld3.8	{d0, d2, d4}, [r1]!
	vld3.8	{d1, d3, d5}, [r1]!
	vswp	q0, q2
.endm

.macro load_grey8
	vld1.8	{q0}, [r1]!
	vmov	q1, q0
	vmov	q2, q0
.endm

/* q8 holds 1, 2, 4, ... 128, twice. */
.macro load_bits
	vld1.8	{d6[]}, [r1]!
	vld1.8	{d7[]}, [r1]!
	vtst.8	q3, q3, q8
.endm

.macro load_inverse_bits
	load_bits
	vmvn	q3, q3
.endm

.macro start_bits
	mov_imm	r3, 0x08040201
	lsl	r12, r3, #4
	vmov	d16, r3, r12
	vmov	d17, d16
	vmov.i8	q0, #0
	vmov.i8	q1, #0
	vmov.i8	q2, #0
.endm

FUNC hal_simd_from_rgb565 , :
	vmov.i8	q3, #0xff
	convert	load_rgb565
END_FUNC hal_simd_from_rgb565

FUNC hal_simd_from_rgb888 , :
	vmov.i8	q3, #0xff
	convert	load_rgb888
END_FUNC hal_simd_from_rgb888

FUNC hal_simd_from_grey8 , :
	vmov.i8	q3, #0xff
	convert	load_grey8
END_FUNC hal_simd_from_grey8

/* Whole words, so that one instruction moves eight registers. */
.macro make_opaque registers:vararg
	.irp	register, \registers
	vorr.i32 \register, #0xff000000
	.endr
.endm

FUNC hal_simd_from_xrgb , :
	subs	r2, r2, #128
	blo	2f
1:	.rept	4
	vldm	r1!, {q8-q15}
	make_opaque q8, q9, q10, q11, q12, q13, q14, q15
	vstm	r0!, {q8-q15}
	.endr
	subs	r2, r2, #128
	bhs	1b
2:	add	r2, r2, #128
	subs	r2, r2, #8
	blo	4f
3:	vldm	r1!, {q8-q9}
	make_opaque q8, q9
	vstm	r0!, {q8-q9}
	subs	r2, r2, #8
	bhs	3b
4:	adds	r2, r2, #8
	bxeq	lr
5:	ldr	r3, [r1], #4
	orr	r3, r3, #0xff000000
	str	r3, [r0], #4
	subs	r2, r2, #1
	bne	5b
	bx	lr
END_FUNC hal_simd_from_xrgb

FUNC hal_simd_from_bits , :
	start_bits
	convert	load_bits
END_FUNC hal_simd_from_bits

FUNC hal_simd_from_inverse_bits , :
	start_bits
	convert	load_inverse_bits
END_FUNC hal_simd_from_inverse_bits

/* r0 = to, r1 = from, r2 = bytes left */
FUNC hal_simd_copy , :
1:	vld1.8	{q0, q1}, [r1]!
	vld1.8	{q2, q3}, [r1]!
	vld1.8	{q8, q9}, [r1]!
	vld1.8	{q10, q11}, [r1]!
	subs	r2, r2, #128
	vst1.8	{q0, q1}, [r0]!
	vst1.8	{q2, q3}, [r0]!
	vst1.8	{q8, q9}, [r0]!
	vst1.8	{q10, q11}, [r0]!
	bne	1b
	bx	lr
END_FUNC hal_simd_copy

/* r0 = to, r1 = bytes left */
FUNC hal_simd_zero , :
	vmov.i8	q0, #0
	vmov.i8	q1, #0
1:	.rept	4
	vst1.8	{q0, q1}, [r0]!
	.endr
	subs	r1, r1, #128
	bne	1b
	bx	lr
END_FUNC hal_simd_zero
