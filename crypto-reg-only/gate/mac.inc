/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The gate's MAC. SipHash takes eleven registers (siphash_rounds.inc) and the
 * pointers two, so the last one does two jobs:
 *
 *	r2	bits 31:16, the offset of the next block; bits 15:0, the length
 *
 * A 16-bit offset also keeps every load near `in`, whatever the loop does.
 * Each byte is loaded once, since another core may be changing it.
 */

cursor	.req	r2

.macro	branch_if_block	condition, target
	bic	spare, cursor, #7
	cmp	cursor, spare, lsl #16
	b\condition	\target
.endm

.macro	absorb_whole_blocks
	branch_if_block	hs, 2f
1:	add	spare, in, cursor, lsr #16
	ldr	ml, [spare]
	ldr	mh, [spare, #4]
	sip_absorb
	add	cursor, cursor, #8 << 16
	branch_if_block	lo, 1b
2:
.endm

/* The offset goes to the end, and comes back to a multiple of 8. */
.macro	absorb_last_block
	mov	ml, #0
	mov	mh, #0
	and	spare, cursor, #7
	cmp	spare, #0
	beq	2f
	add	cursor, cursor, spare, lsl #16
1:	sub	cursor, cursor, #1 << 16
	ldrb	spare, [in, cursor, lsr #16]
	sip_shift_in	spare
	and	spare, cursor, #7 << 16
	cmp	spare, #0
	bne	1b
2:	add	spare, cursor, #8	/* the direction counts */
	orr	mh, mh, spare, lsl #24
	sip_absorb
.endm

/* Leaves the tag of direction || input as sip_finish does. */
.macro	mac	direction
	join_shares	RM_GATE_MAC_SHARE
	sip_start
	eor	v3l, v3l, #\direction
	sip_two_rounds
	eor	v0l, v0l, #\direction
	absorb_whole_blocks
	absorb_last_block
	sip_finish
.endm

/* r0 = RM_GATE_OK if all 128 bits match, or else RM_GATE_MISMATCH. */
.macro	compare_tag
	ldr	v2l, [out]
	ldr	v2h, [out, #4]
	ldr	v3l, [out, #8]
	ldr	v3h, [out, #12]
	eor	v2l, v2l, ml
	eor	v2h, v2h, mh
	eor	v3l, v3l, v0l
	eor	v3h, v3h, v0h
	orr	r0, v2l, v2h
	orr	r0, r0, v3l
	orr	r0, r0, v3h
	clz	r0, r0	/* 32 only for zero */
	lsr	r0, r0, #5
	eor	r0, r0, #RM_GATE_MISMATCH
.endm
