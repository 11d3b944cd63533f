/* SPDX-License-Identifier: BSD-2-Clause */
/* The runtime's ways in and out. See machine.h, and abi/shield.h. */
#include <abi/shield.h>
#include <asm/unistd.h>

/* Of enum rm_shield_call and struct rm_shield_thread, which start.c asserts. */
#define CALL_RETURN 0
#define CALL_EXIT 16
#define FAULT_PC_FROM_END 268
#define THREAD_SIZE 424
#define BLOCK_SHIFT 15
#define SIGSEGV 11

	.syntax	unified
	.arm
	.fpu	neon

	.macro	function, name
	.global	\name
	.type	\name, %function
\name:
	.endm

	.section .text.entry, "ax", %progbits
function rt_entry
	b	1f
	b	.Lfault
1:	ubfx	r3, r1, #BLOCK_SHIFT, #7		/* the block's number */
	bl	rt_upcall
	mov	ip, #CALL_RETURN
	svc	#0

/* A fault in an access fails that access. Any other is the end. */
.Lfault:
	movw	r0, #RM_SHIELD_BLOCK_SIZE - 1
	orr	r0, r0, sp
	ldr	r0, [r0, #1 - FAULT_PC_FROM_END]
	adr	r1, .Laccesses
	sub	r0, r0, r1
	cmp	r0, #.Laccesses_end - .Laccesses
	movlo	r0, #0
	poplo	{r4-r10, pc}
	mov	r0, #SIGSEGV
	mov	r1, #0
	mov	ip, #CALL_EXIT
	svc	#0

/* r0: to; r1: from; r2: bytes left; r3-r10: what is copied */
function memcpy
	push	{r0, lr}
	bl	rt_raw_move
	pop	{r0, pc}

function rt_raw_read
function rt_raw_write
function rt_raw_move
	push	{r4-r10, lr}
.Laccesses:
	eor	r3, r0, r1
	tst	r3, #3
	bne	.Lwords
1:	tst	r0, #3
	cmpne	r2, #0
	ldrbne	r3, [r1], #1
	strbne	r3, [r0], #1
	subne	r2, r2, #1
	bne	1b
	subs	r2, r2, #256
	blo	3f
2:	.rept	8
	ldm	r1!, {r3-r10}
	stm	r0!, {r3-r10}
	.endr
	subs	r2, r2, #256
	bhs	2b
3:	add	r2, r2, #256
.Lwords:
	subs	r2, r2, #16
	blo	5f
4:	.irp	register, r3, r4, r5, r6
	ldr	\register, [r1], #4
	str	\register, [r0], #4
	.endr
	subs	r2, r2, #16
	bhs	4b
5:	add	r2, r2, #16
6:	subs	r2, r2, #4
	ldrhs	r3, [r1], #4
	strhs	r3, [r0], #4
	bhi	6b
	addsne	r2, r2, #4
7:	ldrbne	r3, [r1], #1
	strbne	r3, [r0], #1
	subsne	r2, r2, #1
	bne	7b
	mov	r0, #1
	pop	{r4-r10, pc}

/* r0: the address; r1: where the expected value is; r2: the wanted one */
function rt_raw_exchange
	push	{r4-r10, lr}
	ldr	r3, [r1]
	dmb
1:	ldrex	r4, [r0]
	cmp	r4, r3
	bne	2f
	strex	r5, r2, [r0]
	cmp	r5, #0
	bne	1b
2:	dmb
	str	r4, [r1]
	mov	r0, #1
	pop	{r4-r10, pc}
.Laccesses_end:

/* r0: to; r1: the byte, four times; r2: bytes left; r3: the next */
function memset
	mov	r3, r0
	and	r1, r1, #0xff
	orr	r1, r1, r1, lsl #8
	orr	r1, r1, r1, lsl #16
1:	subs	r2, r2, #4
	strhs	r1, [r3], #4
	bhi	1b
	addsne	r2, r2, #4
2:	strbne	r1, [r3], #1
	subsne	r2, r2, #1
	bne	2b
	bx	lr

function rt_call
	push	{r4, r5, r7, lr}
	mov	ip, r0
	mov	r7, r2
	ldm	r1, {r0-r5}
	svc	#0
	pop	{r4, r5, r7, pc}

function rt_call_for_four
	push	{r4, lr}
	mov	r4, r1
	mov	ip, r2
	svc	#0
	stm	r4, {r0-r3}
	pop	{r4, pc}

function rt_fp_save
	vstm	r0!, {d0-d15}
	vstm	r0!, {d16-d31}
	vmrs	r1, fpscr
	str	r1, [r0]
	bx	lr

function rt_fp_load
	vldm	r0!, {d0-d15}
	vldm	r0!, {d16-d31}
	ldr	r1, [r0]
	vmsr	fpscr, r1
	bx	lr

function rt_block_of
	ldr	r1, =RM_SHIELD_BLOCKS + RM_SHIELD_BLOCK_SIZE - THREAD_SIZE
	add	r0, r1, r0, lsl #BLOCK_SHIFT
	bx	lr

function rt_start_page
	ldr	r0, =RM_SHIELD_START_PAGE
	bx	lr

function rt_default_restorer
	cmp	r0, #0
	adreq	r0, 1f
	adrne	r0, 2f
	bx	lr
1:	mov	r7, #__NR_sigreturn
	svc	#0
2:	mov	r7, #__NR_rt_sigreturn
	svc	#0

/* libgcc's division calls this for a divisor of zero, which we never give it. */
function raise
	udf	#0

/* Zero keeps OpenSSL's ChaCha20 out of NEON's registers. */
	.comm	OPENSSL_armcap_P, 4, 4

	.section .note.GNU-stack, "", %progbits
