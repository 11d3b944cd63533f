/* SPDX-License-Identifier: BSD-2-Clause */
/* Exits with 0 if it was loaded away from its linked address, and has a gate. */
#include <asm/unistd.h>
#include <abi/gate.h>

	.syntax	unified
	.thumb
	.global	_start
	.thumb_func
_start:
	movw	r7, #(RM_GATE_SYSCALL & 0xffff)
	movt	r7, #(RM_GATE_SYSCALL >> 16)
	mov	r0, #RM_GATE_MAC_REQUEST
	mov	r1, sp
	mov	r2, #4
	sub	r3, sp, #32
	bl	rushmore_gate
	mov	r1, pc
	cmp	r1, #0x100000
	it	lo
	movlo	r0, #1
	mov	r7, #__NR_exit_group
	svc	#0
