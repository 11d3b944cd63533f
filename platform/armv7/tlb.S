/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Linux always runs with SCR.FIQ set, and the stub with it clear. That lets the
 * stub mask FIQs, and tells the monitor that the next SMC is the stub's.
 */
#include <arm.h>
#include <arm32_macros.S>
#include <asm.S>
#include <hal/tlb.h>

#define ENTRY_SHIFT 4

	.arm
	.arch_extension sec

	.macro	entry scope, crm, op
	.org	hal_tlb_stub + (\scope << ENTRY_SHIFT)
	mcr	p15, 0, r0, c8, \crm, \op
	mcr	p15, 0, r0, c7, c1, 6	/* BPIALLIS */
	dsb
	smc	#0
	.endm

	.section .rodata.hal_tlb_stub, "a"
	.balign	4
	.global	hal_tlb_stub
hal_tlb_stub:
	entry	HAL_TLB_ALL, c3, 0
	entry	HAL_TLB_ASID, c3, 2
	entry	HAL_TLB_PAGE, c3, 1
	entry	HAL_TLB_ALL_ON_THIS_CORE, c7, 0
	.org	hal_tlb_stub + HAL_TLB_STUB_SIZE

/* r0: the operand; r1: the scope */
FUNC hal_tlb_invalidate , :
	ldr	r2, =HAL_TLB_STUB_ADDRESS
	add	r1, r2, r1, lsl #ENTRY_SHIFT
	push	{r1, lr}
	read_scr r2
	bic	r2, r2, #SCR_FIQ
	write_scr r2
	ldr	r2, =CPSR_MODE_SVC | CPSR_A | CPSR_I | CPSR_F
	msr	spsr_fsxc, r2
	dsb
	movs	pc, r1
END_FUNC hal_tlb_invalidate

/* The stub's SMC comes here, with the stack as it was, and ends that function. */
FUNC hal_tlb_return , :
	pop	{r1, r3}
	add	r1, r1, #(1 << ENTRY_SHIFT)
	cmp	lr, r1
	ldrne	r0, =unfinished
	bne	hal_panic
	read_scr r2
	orr	r2, r2, #SCR_FIQ
	write_scr r2
	bx	r3
END_FUNC hal_tlb_return

	.section .rodata.hal_tlb_unfinished, "a"
unfinished:
	.asciz	"an invalidation of the TLB did not finish"
