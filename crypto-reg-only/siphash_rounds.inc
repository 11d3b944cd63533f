/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * SipHash-2-4 with 128-bit output, in ARM registers alone. The gate and the
 * secure world share these macros. They leave r1 to r3 to their user.
 */

spare	.req	r0
v0l	.req	r4
v0h	.req	r5
v1l	.req	r6
v1h	.req	r7
v2l	.req	r8
v2h	.req	r9
v3l	.req	r10
v3h	.req	r11
ml	.req	r12	/* the block being absorbed; at the end, half the tag */
mh	.req	lr

.macro	mov32	to, value
	movw	\to, #(\value) & 0xffff
	movt	\to, #(\value) >> 16
.endm

.macro	eor32	to, from, value
	mov32	spare, \value
	eor	\to, \from, spare
.endm

/*
 * a += b; b = (b <<< count) ^ a. The new low word of b lands in `next`, and
 * the old one's register is left free, which saves a move.
 */
.macro	sip_mix	al, ah, bl, bh, count, next
	adds	\al, \al, \bl
	adc	\ah, \ah, \bh
	eor	\next, \al, \bl, lsl #\count
	eor	\next, \next, \bh, lsr #32 - \count
	eor	\bl, \ah, \bl, lsr #32 - \count
	eor	\bh, \bl, \bh, lsl #\count
.endm

/* The rotations by 32 are only renamings: v0 and v2 end with halves swapped. */
.macro	sip_round	a0l, a0h, a2l, a2h
	sip_mix	\a0l, \a0h, v1l, v1h, 13, spare
	sip_mix	\a2l, \a2h, v3l, v3h, 16, v1l
	sip_mix	\a0h, \a0l, v1l, v3h, 21, v3l
	sip_mix	\a2l, \a2h, spare, v1h, 17, v1l
.endm

.macro	sip_two_rounds
	sip_round	v0l, v0h, v2l, v2h
	sip_round	v0h, v0l, v2h, v2l
.endm

/* The key's four words arrive in v2l, v2h, v3l and v3h. */
.macro	sip_start
	eor32	v0l, v2l, 0x70736575
	eor32	v0h, v2h, 0x736f6d65
	eor32	v1l, v3l, (0x6e646f6d ^ 0xee)
	eor32	v1h, v3h, 0x646f7261
	eor32	v2l, v2l, 0x6e657261
	eor32	v2h, v2h, 0x6c796765
	eor32	v3l, v3l, 0x79746573
	eor32	v3h, v3h, 0x74656462
.endm

.macro	sip_absorb
	eor	v3l, v3l, ml
	eor	v3h, v3h, mh
	sip_two_rounds
	eor	v0l, v0l, ml
	eor	v0h, v0h, mh
.endm

/* m = (m << 8) | byte: the last block is gathered from its end. */
.macro	sip_shift_in	byte
	lsl	mh, mh, #8
	orr	mh, mh, ml, lsr #24
	orr	ml, \byte, ml, lsl #8
.endm

.macro	sip_squeeze	low, high
	sip_two_rounds
	sip_two_rounds
	eor	\low, v0l, v1l
	eor	\low, \low, v2l
	eor	\low, \low, v3l
	eor	\high, v0h, v1h
	eor	\high, \high, v2h
	eor	\high, \high, v3h
.endm

/* Leaves the tag's four words in ml, mh, v0l and v0h. */
.macro	sip_finish
	eor	v2l, v2l, #0xee
	sip_squeeze	ml, mh
	eor	v1l, v1l, #0xdd
	sip_squeeze	v0l, v0h
.endm

/* `ldr` and `str` take any alignment on ARMv7; `ldrd` and `ldm` do not. */
.macro	sip_store_tag	to
	str	ml, [\to]
	str	mh, [\to, #4]
	str	v0l, [\to, #8]
	str	v0h, [\to, #12]
.endm
