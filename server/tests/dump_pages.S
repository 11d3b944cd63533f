/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Writes its own pages to standard output, as the loader mapped them, from the
 * ELF header to the end of the last page of initial data. It has no libc, so
 * nothing has changed them. Link it with 4 KiB pages, so that there is no hole.
 */
	.syntax	unified
	.arm
	.global	_start
_start:
	adr	r4, .Lbounds
	ldm	r4, {r1, r2}
	add	r1, r1, r4
	add	r2, r2, r4
	bfc	r2, #0, #12
	sub	r2, r2, r1
	mov	r0, #1
	mov	r7, #4		/* write */
	svc	#0
	mov	r0, #0
	mov	r7, #1		/* exit */
	svc	#0
.Lbounds:
	.word	__ehdr_start - .Lbounds, .Ldata_end + 4095 - .Lbounds

	.section .rodata
	.fill	5000, 1, 0x52
	.data
	.fill	5001, 1, 0x44
.Ldata_end:
#ifndef NO_BSS
	.bss
	.space	20000
#endif
	.section .note.GNU-stack, "", %progbits
