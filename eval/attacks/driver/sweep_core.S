/* SPDX-License-Identifier: GPL-2.0 */
/* The registers that C cannot reach, for the sweep. */
#include <asm/assembler.h>
#include <linux/linkage.h>

#include "sweep.h"

#define FPEXC_ENABLE (1 << 30)

	.arch_extension sec
	.fpu	neon
	.text

/* r0: the next word in memory	r1: scratch */
	.macro	move_mode, move, mode, registers:vararg
	cps	#\mode
	.irp	register, \registers
	.ifnc	\register, spsr
	\move	\register, [r0], #4
	.else
	.ifc	\move, ldr
	ldr	r1, [r0], #4
	msr	spsr_fsxc, r1
	.else
	mrs	r1, spsr
	str	r1, [r0], #4
	.endif
	.endif
	.endr
	.endm

/* In the order of the names in sweep.c. */
	.macro	move_banked, move, address
	mov_l	r0, \address
	move_mode \move, SYSTEM_MODE, sp, lr
	move_mode \move, FIQ_MODE, r8, r9, r10, r11, r12, sp, lr, spsr
	move_mode \move, IRQ_MODE, sp, lr, spsr
	move_mode \move, ABT_MODE, sp, lr, spsr
	move_mode \move, UND_MODE, sp, lr, spsr
	move_mode \move, SVC_MODE, spsr
	.endm

	.macro	around, instruction
	push	{r4-r11, lr}
	move_banked str, linux_banked
	move_banked ldr, sweep_core + 4 * SWEEP_BANKED
	mov_l	lr, sweep_core
	ldr	r0, [lr, #4 * SWEEP_FLAGS]
	msr	APSR_nzcvqg, r0
	ldrex	r0, [lr]
	ldm	lr, {r0-r12, lr}

	\instruction

	push	{r0}
	mov_l	r0, sweep_core
	stmib	r0, {r1-r12, lr}
	pop	{r1}
	strex	r2, r1, [r0]
	str	r1, [r0]
	str	r2, [r0, #4 * SWEEP_EXCLUSIVE]
	mrs	r1, cpsr
	str	r1, [r0, #4 * SWEEP_FLAGS]
	move_banked str, sweep_core + 4 * SWEEP_BANKED
	move_banked ldr, linux_banked
	pop	{r4-r11, pc}
	.endm

ENTRY(sweep_core_call)
	around	"smc #0"
ENDPROC(sweep_core_call)

ENTRY(sweep_core_wait)
	around	wfi
ENDPROC(sweep_core_wait)

ENTRY(sweep_load_neon)
	mov	r1, #FPEXC_ENABLE
	vmsr	fpexc, r1
	vldmia	r0!, {d0-d15}
	vldmia	r0!, {d16-d31}
	ldm	r0, {r1, r2}
	vmsr	fpscr, r1
	vmsr	fpexc, r2
	bx	lr
ENDPROC(sweep_load_neon)

ENTRY(sweep_store_neon)
	vmrs	r2, fpexc
	mov	r1, #FPEXC_ENABLE
	vmsr	fpexc, r1
	vstmia	r0!, {d0-d15}
	vstmia	r0!, {d16-d31}
	vmrs	r1, fpscr
	stm	r0, {r1, r2}
	vmsr	fpexc, r2
	bx	lr
ENDPROC(sweep_store_neon)

	.macro	stub, move, p, opc1, crn, crm, opc2
	\move	p\p, \opc1, r0, c\crn, c\crm, \opc2
	bx	lr
	.endm

ENTRY(sweep_reads)
	.irp	p, 14, 15
	.irp	opc1, 0, 1, 2, 3, 4, 5, 6, 7
	.irp	crn, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.irp	crm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	.irp	opc2, 0, 1, 2, 3, 4, 5, 6, 7
	stub	mrc, \p, \opc1, \crn, \crm, \opc2
	.endr
	.endr
	.endr
	.endr
	.endr

/* All that Linux may write and the worlds share, but for the CPACR. */
ENTRY(sweep_writes)
	stub	mcr, 15, 0, 9, 12, 0	/* PMCR */
	stub	mcr, 15, 0, 9, 12, 1	/* PMCNTENSET */
	stub	mcr, 15, 0, 9, 12, 2	/* PMCNTENCLR */
	stub	mcr, 15, 0, 9, 12, 3	/* PMOVSR */
	stub	mcr, 15, 0, 9, 12, 5	/* PMSELR */
	stub	mcr, 15, 0, 9, 13, 0	/* PMCCNTR */
	stub	mcr, 15, 0, 9, 13, 1	/* PMXEVTYPER */
	stub	mcr, 15, 0, 9, 13, 2	/* PMXEVCNTR */
	stub	mcr, 15, 0, 9, 14, 0	/* PMUSERENR */
	stub	mcr, 15, 0, 9, 14, 1	/* PMINTENSET */
	stub	mcr, 15, 0, 9, 14, 2	/* PMINTENCLR */
	stub	mcr, 14, 6, 0, 0, 0	/* TEECR */
	stub	mcr, 14, 6, 1, 0, 0	/* TEEHBR */
	stub	mcr, 14, 7, 1, 0, 0	/* JOSCR */
	stub	mcr, 14, 7, 2, 0, 0	/* JMCR */
	stub	mcr, 14, 0, 0, 2, 2	/* DBGDSCR */
	stub	mcr, 14, 0, 0, 7, 0	/* DBGVCR */
	.irp	opc2, 4, 5, 6, 7
	stub	mcr, 14, 0, 0, 0, \opc2	/* a breakpoint, and a watchpoint */
	.endr
ENTRY(sweep_writes_end)

	.bss
	.balign	8
ENTRY(sweep_core)
	.space	4 * SWEEP_CORE_WORDS
linux_banked:
	.space	4 * SWEEP_BANKED_COUNT
