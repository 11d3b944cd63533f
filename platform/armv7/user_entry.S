/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * From monitor mode into the secure world's user mode, and back. Nothing else
 * uses monitor mode on this core meanwhile, so its stack waits as it was. The
 * other modes' stack pointers are Linux's, and are never used or changed.
 */
#include <arm.h>
#include <arm32_macros.S>
#include <asm.S>

#include "neon.h"

#define REGS_PC 60
/* N, Z, C, V, Q, GE, E, T and the state of an IT block. */
#define PSR_KEPT 0xfe0ffe20

	.syntax	unified
	.fpu	neon

/* r1: struct hal_normal_fp; r3: the CPACR to run with */
.macro take_fp
	read_cpacr r2
	write_cpacr r3
	isb
	vmrs	r3, fpexc
	mov	ip, #FPEXC_EN
	vmsr	fpexc, ip
	vmrs	ip, fpscr
	vstm	r1!, {d0-d15}
	vstm	r1!, {d16-d31}
	stm	r1, {r2, r3, ip}
.endm

.macro give_fp_back
	vldm	r1!, {d0-d15}
	vldm	r1!, {d16-d31}
	ldm	r1, {r2, r3, ip}
	vmsr	fpscr, ip
	vmsr	fpexc, r3
	write_cpacr r2
.endm

/* The two ends of a NEON section, for simd.c. */
FUNC hal_fp_take , :
	mov	r3, r0
	take_fp
	bx	lr
END_FUNC hal_fp_take

FUNC hal_fp_give_back , :
	give_fp_back
	msr	cpsr_c, r0
	bx	lr
END_FUNC hal_fp_give_back

/* r0: struct rm_shield_extras; r1: struct hal_normal_fp */
FUNC hal_user_begin , :
	/* With SCR.FIQ clear, the secure timer's interrupt comes to our vectors. */
	read_scr r2
	bic	r2, r2, #(SCR_NS | SCR_FIQ)
	write_scr r2
	mov	r3, #CPACR_ALL_OF_NEON
	take_fp
	vldm	r0!, {d0-d15}
	vldm	r0!, {d16-d31}
	ldm	r0, {r2, r3}
	vmsr	fpscr, r2
	mcr	p15, 0, r3, c13, c0, 2	/* TPIDRURW */
	bx	lr
END_FUNC hal_user_begin

/* r0: struct rm_shield_extras; r1: struct hal_normal_fp */
FUNC hal_user_end , :
	vstm	r0!, {d0-d15}
	vstm	r0!, {d16-d31}
	vmrs	r2, fpscr
	mrc	p15, 0, r3, c13, c0, 2	/* TPIDRURW */
	stm	r0, {r2, r3}
	give_fp_back
	write_bpiall
	read_scr r2
	orr	r2, r2, #(SCR_NS | SCR_FIQ)
	write_scr r2
	isb
	bx	lr
END_FUNC hal_user_end

/*
 * r0: struct rm_shield_regs, which the app may be writing; r1: its TLS pointer
 *
 * An asynchronous abort stays masked: it is Linux's, as in the rest of this world.
 */
FUNC hal_user_enter , :
UNWIND(	.cantunwind)
	push	{r0, r4-r11, lr}
	write_tpidruro r1
	ldrd	r2, r3, [r0, #REGS_PC]
	ldr	r1, =PSR_KEPT
#ifdef CFG_RM_MUTANT
	ldr	ip, =hal_user_keeps_mode
	ldrb	ip, [ip]
	cmp	ip, #0
	orrne	r1, r1, #CPSR_MODE_MASK
#endif
	and	r3, r3, r1
	orr	r3, r3, #(CPSR_MODE_USR | CPSR_A)
	msr	spsr_fsxc, r3
	mov	lr, r2
	ldm	r0, {r0-lr}^
	movs	pc, lr
END_FUNC hal_user_enter

/*
 * Monitor mode borrows the caller's stack, since what lies below its own is OP-TEE's
 * record of Linux. hal_user_end() sets SCR for Linux, so that is put back. The caller may
 * be in FIQ mode, over a thread whose ip, lr and spsr must then outlast the turn.
 */
FUNC hal_user_take_turn , :
UNWIND(	.cantunwind)
	push	{r4-r8, lr}
	mrs	r4, cpsr
	mrs	r7, spsr
	mov	r1, sp
	cpsid	aif, #CPSR_MODE_SVC
	mrs	r3, spsr
	stmdb	r1!, {r2, r3, ip, lr}
	cps	#CPSR_MODE_MON
	read_scr r5
	mov	r6, sp
	mov	sp, r1
	bl	hal_user_turn_in_monitor
	write_scr r5
	isb
	mov	r1, sp
	mov	sp, r6
	cps	#CPSR_MODE_SVC
	ldm	r1, {r2, r3, ip, lr}
	msr	spsr_fsxc, r3
	msr	cpsr_fsxc, r4
	msr	spsr_fsxc, r7
	pop	{r4-r8, pc}
END_FUNC hal_user_take_turn

/*
 * Moves the mode's lr and spsr, which Linux could read, to the monitor's stack,
 * and stores user mode's registers. Leaves r0: the exception; lr: the registers.
 */
	.macro	leave_user, exception, lr_offset, may_be_ours=0
	cpsid	f
	.if	\lr_offset
	sub	lr, lr, #\lr_offset
	.endif
	srsdb	sp!, #CPSR_MODE_MON
	mov	lr, #0
	msr	spsr_fsxc, lr
	cps	#CPSR_MODE_MON
	.if	\may_be_ours
	ldr	lr, [sp, #4]
	tst	lr, #0xf
	bne	.Lfirmware_faulted
	.endif
	ldr	lr, [sp, #8]
	stm	lr, {r0-lr}^
	mov	r0, #\exception
	.endm

	.macro	return_from_enter
	pop	{r2, r3, ip}
	strd	r2, r3, [lr, #REGS_PC]
	clrex
	pop	{r4-r11, pc}
	.endm

/* The numbers are those of enum rm_shield_exception, which user.c asserts. */
FUNC hal_user_vectors , :, align=32
UNWIND(	.cantunwind)
	b	.
	b	.Lundefined
	b	.Lsvc
	b	.Lfetch
	b	.Ldata
	b	.
	b	.Linterrupt

	/* A FIQ can land on another vector, which then goes on with FIQs masked. */
	mrs	r8, spsr
	tst	r8, #0xf
	orrne	r8, r8, #CPSR_F
	msrne	spsr_fsxc, r8
	mov	r8, #0
	subsne	pc, lr, #4
.Linterrupt:
	leave_user 1, 4
	return_from_enter

.Lsvc:
	leave_user 0, 0
	return_from_enter

.Lundefined:
	leave_user 2, 4, 1
	ldm	sp, {r2, r3}
	tst	r3, #CPSR_T
	addne	r2, r2, #2
	str	r2, [sp]
	return_from_enter

.Lfetch:
	leave_user 3, 4, 1
	return_from_enter

.Ldata:
	leave_user 4, 8, 1
	return_from_enter

.Lfirmware_faulted:
	ldr	r0, =faulted
	b	hal_panic
END_FUNC hal_user_vectors

	.section .rodata.hal_user_faulted, "a"
faulted:
	.asciz	"the monitor faulted"
