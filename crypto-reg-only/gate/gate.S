/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The gate: the only code that ever holds a session key. abi/gate.h is its
 * contract, and rushmore_gatecheck proves on each linked app that nothing but
 * the declared output leaves it.
 *
 *	r0	the operation, then scratch, then the answer
 *	r1	input, never changed
 *	r2	length
 *	r3	output or expected tag, never changed
 *	r8-r11	the register share, then the key
 *	r12	the key page
 */
#include <abi/gate.h>

	.syntax	unified
	.arch	armv7-a
	.arm

in	.req	r1
length	.req	r2
out	.req	r3

.macro	join_shares	offset
	add	r12, r12, #\offset
	ldm	r12, {r4-r7}
	eor	r8, r8, r4
	eor	r9, r9, r5
	eor	r10, r10, r6
	eor	r11, r11, r7
.endm

/* An interrupted body starts again, so its input must still be there. */
.macro	refuse_overlap	out_size
	sub	r0, out, in
	cmp	r0, length
	blo	.Lrefuse
	sub	r0, in, out
	cmp	r0, \out_size
	blo	.Lrefuse
.endm

#include "../siphash_rounds.inc"
#include "mac.inc"
#include "tea.inc"

	.section .rushmore.gate, "ax", %progbits
	.balign	4
	.global	rushmore_gate
	.type	rushmore_gate, %function
rushmore_gate:
	svc	#0
	bx	lr

.Lbody:
	cmp	length, #RM_GATE_MAX_LENGTH
	bhi	.Lrefuse
	cmp	in, #RM_USER_END
	bhs	.Lrefuse
	cmp	out, #RM_USER_END
	bhs	.Lrefuse
	cmp	r0, #RM_GATE_MAC_REQUEST
	beq	.Lmac_request
	cmp	r0, #RM_GATE_VERIFY_REPLY
	beq	.Lverify_reply
	cmp	r0, #RM_GATE_TEA_ENCRYPT
	beq	.Ltea_encrypt
	cmp	r0, #RM_GATE_TEA_DECRYPT
	beq	.Ltea_decrypt
.Lrefuse:
	mov	r0, #RM_GATE_REFUSED
	b	.Lleave

.Lmac_request:
	refuse_overlap	#RM_MAC_SIZE
	mac	RM_MAC_REQUEST
	sip_store_tag	out
	b	.Ldone

.Lverify_reply:
	mac	RM_MAC_REPLY
	compare_tag
	b	.Lleave

.Ltea_encrypt:
	tea	tea_encrypt_block
	b	.Ldone

.Ltea_decrypt:
	tea	tea_decrypt_block

.Ldone:
	mov	r0, #RM_GATE_OK
.Lleave:
	.irp	register, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
	mov	\register, #0
	.endr
	msr	APSR_nzcvq, #0
	svc	#0
	.size	rushmore_gate, . - rushmore_gate

	.if	.Lbody - rushmore_gate != RM_GATE_BODY
	.error	"the monitor enters the body elsewhere"
	.endif

	.section .note.GNU-stack, "", %progbits
