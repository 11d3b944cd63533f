/* SPDX-License-Identifier: GPL-2.0 */
/* The way out of a thread that the monitor guards, and the way back in. */
#include <linux/linkage.h>
#include <asm/asm-offsets.h>
#include <asm/assembler.h>
#include <abi/shield.h>
#include <abi/smc.h>
#include <rushmore/thread_flags.h>

#include "shadow.h"

#define HIGH_IRQ_VECTOR 0xffff0018
#define PRIVATE_SYSCALLS 0x0f0000

	.arch_extension sec
	.text

/*
 * These are the core's vectors only while it runs an attested thread, or in a
 * twin. The monitor tells them apart by address, and goes on to Linux's own.
 */
	.balign	32
ENTRY(rushmore_guarded_vectors)
	.rept	8
	smc	#0
	.endr
ENDPROC(rushmore_guarded_vectors)

/*
 * Takes the place of the return to user mode. Interrupts are masked.
 *
 * sp: the thread's pt_regs	r8: "why", for ret_to_user
 * r9: its thread_info		r0: its flags, then with r1-r7 the call
 */
ENTRY(rushmore_return)
	tst	r0, #1 << TIF_ATTESTED
	beq	return_in_twin

	mov_l	r0, RM_SMC_RESUME
	ldr	r1, [r9, #TI_ATTESTED_THREAD]
	ldr	r2, [sp, #S_R0]
	ldr	r3, [sp, #S_PC]
	ldr	r4, [sp, #S_PSR]
	ldr	r5, [sp, #S_SP]
	ldr	r6, [sp, #S_LR]
	ldr	r7, [r9, #TI_TP_VALUE]
	add	sp, sp, #PT_REGS_SIZE
	smc	#0

	/* The attestation is over: go back as any other thread would. */
	sub	sp, sp, #PT_REGS_SIZE
	bl	rushmore_resume_refused
	mov	r8, #0
	b	ret_to_user
ENDPROC(rushmore_return)

/* sp, r8, r9: as above		r1: the twin	r0: the pt_regs, then the call */
return_in_twin:
	tst	r0, #1 << TIF_SHIELDED
	bne	run_shielded
	bl	rushmore_next_twin
	mov	r8, #0
	movs	r1, r0
	beq	ret_to_user

	/* An abort would overwrite one of the link registers. */
	cpsid	a
	mov	r0, sp
	ldr	lr, [r0, #S_R0]
	cps	#ABT_MODE
	ldr	lr, [r0, #S_R1]
	cps	#UND_MODE
	ldr	lr, [r0, #S_R2]
	cps	#IRQ_MODE
	ldr	lr, [r0, #S_R3]
	cps	#SVC_MODE

	ldr	r2, [r9, #TI_TP_VALUE]
	mcr	p15, 0, r2, c13, c0, 3
	ldr	r2, [r0, #S_PC]
	ldr	r3, [r0, #S_PSR]
	add	r0, r0, #S_R4
	ldm	r0, {r4 - lr}^
	mov_l	r0, RM_SMC_RUN_USER_ONLY
	add	sp, sp, #PT_REGS_SIZE
	smc	#0

	/* Refused: go back as any other thread would. */
	sub	sp, sp, #PT_REGS_SIZE
	reload_current r9, ip
	mov	r8, #0
	b	ret_to_user
ENDPROC(return_in_twin)

/* Leaves no address of the kernel's where a debugger of the shadow could read it. */
	.macro	leave_as_shadow, lr_offset
	.irp	register, r6, r8, r9, r10, r11, r12
	mov	\register, #0
	.endr
	msr	spsr_fsxc, #USR_MODE
	mov	lr, #SHADOW_PC + \lr_offset
	.endm

/*
 * The secure world runs the thread, and the kernel is then entered again as if
 * its shadow had made the system call, or had been interrupted.
 *
 * sp, r9: as above	r0-r7, ip: the call, and then its results
 */
run_shielded:
	mov_l	r0, RM_SMC_SHIELD_RUN
	ldr	r1, [r9, #TI_ATTESTED_THREAD]
	ldr	r2, [sp, #S_R0]
	ldr	r3, [sp, #S_R8]
	smc	#0
	cmp	r0, #RM_OK
	cmpeq	ip, #RM_SHIELD_SYSCALL
	bne	1f
	cmp	r7, #PRIVATE_SYSCALLS
	bhs	2f

	mov	r0, r1
	mov	r1, r2
	mov	r2, r3
	mov	r3, r4
	mov	r4, r5
	mov	r5, r6
	add	sp, sp, #PT_REGS_SIZE
	leave_as_shadow 0
	b	vector_swi

1:	cmp	r0, #RM_OK
	mvnne	ip, #0
	cmp	ip, #RM_SHIELD_INTERRUPT
	bne	2f
	add	sp, sp, #PT_REGS_SIZE
	cps	#IRQ_MODE
	leave_as_shadow 4
	ldr	pc, =HIGH_IRQ_VECTOR

2:	mov	r0, ip
	bl	rushmore_shield_event
	mov	r8, #0
	b	ret_to_user
ENDPROC(run_shielded)
