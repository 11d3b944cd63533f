/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * long ioctl_with_neon(int fd, unsigned long request, void *argument,
 *			struct neon *registers)
 *
 * Loads every NEON register, makes the call, and stores them all back.
 *	r4	registers	r5	the caller's FPSCR	r7	the system call
 */
#include <asm/unistd.h>

	.syntax	unified
	.arm
	.global	ioctl_with_neon
	.type	ioctl_with_neon, %function
ioctl_with_neon:
	push	{r4, r5, r7, lr}
	vpush	{d8-d15}
	mov	r4, r3
	vmrs	r5, fpscr
	vldm	r3!, {d0-d15}
	vldm	r3!, {d16-d31}
	ldr	r3, [r3]
	vmsr	fpscr, r3

	mov	r7, #__NR_ioctl
	svc	#0

	vstm	r4!, {d0-d15}
	vstm	r4!, {d16-d31}
	vmrs	r3, fpscr
	str	r3, [r4]
	vmsr	fpscr, r5
	vpop	{d8-d15}
	pop	{r4, r5, r7, pc}
	.size	ioctl_with_neon, . - ioctl_with_neon
