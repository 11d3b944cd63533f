/* SPDX-License-Identifier: BSD-2-Clause */
/* Whole pages, eight words at a time: NEON's registers may be an app's. */
#include <asm.S>

#define PAGE_SIZE 4096
#define UNROLLED 16

/* r0: the page; r1: its end; r2-r9: zero */
FUNC hal_page_zero , :
	push	{r4-r9}
	add	r1, r0, #PAGE_SIZE
	.irp	register, r2, r3, r4, r5, r6, r7, r8, r9
	mov	\register, #0
	.endr
1:	.rept	UNROLLED
	stm	r0!, {r2-r9}
	.endr
	cmp	r0, r1
	bne	1b
	pop	{r4-r9}
	bx	lr
END_FUNC hal_page_zero

/* r0: to; r1: from; ip: the end of `to` */
FUNC hal_page_copy , :
	push	{r4-r9}
	add	ip, r0, #PAGE_SIZE
1:	.rept	UNROLLED / 2
	ldm	r1!, {r2-r9}
	stm	r0!, {r2-r9}
	.endr
	cmp	r0, ip
	bne	1b
	pop	{r4-r9}
	bx	lr
END_FUNC hal_page_copy
