/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes the same system call for ever, from ARM and from Thumb in turn. */
	.syntax	unified
	.arch	armv7-a

	.macro	call_getpid, flags
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12
	mov	r\n, #(100 + \n)
	.endr
	mov	r7, #\flags
	msr	APSR_nzcvq, r7
	mov	r7, #20
	svc	#0
	.endm

	.arm
	.global	main
	.type	main, %function
main:
	call_getpid 0xa0000000
	blx	in_thumb
	b	main

	.thumb
	.type	in_thumb, %function
in_thumb:
	call_getpid 0x58000000
	bx	lr
