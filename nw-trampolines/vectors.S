/* SPDX-License-Identifier: GPL-2.0 */
/* The way out of an attested thread, and the way back in. */
#include <linux/linkage.h>
#include <asm/asm-offsets.h>
#include <asm/assembler.h>
#include <monitor/smc.h>

	.arch_extension sec
	.text

/*
 * These are the core's vectors only while it runs an attested thread. The
 * monitor tells them apart by address, and goes on to Linux's own.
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
 * r9: its thread_info		r0-r7: the call's arguments
 */
ENTRY(rushmore_resume)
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
ENDPROC(rushmore_resume)
