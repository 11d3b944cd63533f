/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Every SMC comes here first. SCR.NS stays set while our code runs, so that
 * CP15 is the normal world's.
 */
#include <arm.h>
#include <arm32_macros.S>
#include <asm.S>
#include <hal/imx6.h>

#include "core.h"

/*
 * sp points just past the room that OP-TEE keeps for the caller's registers,
 * so there is space to push a few.
 *
 * r1, then r4: this core's struct mon_core	r5: OP-TEE's sp
 */
FUNC mon_smc_entry , :
UNWIND(	.cantunwind)
	push	{r0, r1}
	read_scr r0
	tst	r0, #SCR_NS
	beq	.Lnot_ours

	read_mpidr r1
	and	r1, r1, #(IMX6_CORES - 1)
	ldr	r0, =blocks + MON_STACK_SIZE
	add	r1, r0, r1, lsl #MON_BLOCK_SHIFT

	/* An attested thread's r0 is not a call, whatever it looks like. */
	ldr	r0, [r1, #MON_CORE_THREAD]
	cmp	r0, #0
	bne	.Lours
	ldr	r0, [sp]
	ubfx	r0, r0, #24, #6
	cmp	r0, #MON_OWNER_SIP
	cmpne	r0, #MON_OWNER_STANDARD
	beq	.Lours
.Lnot_ours:
	pop	{r0, r1}
	b	sm_smc_entry_optee

.Lours:
	str	lr, [r1, #MON_CORE_PC]
	mrs	r0, spsr
	str	r0, [r1, #MON_CORE_CPSR]
	mov	lr, r1
	pop	{r0, r1}
	stm	lr, {r0-lr}^
	mov	r4, lr
	mov	r5, sp
	mov	sp, r4

	mov	r0, r4
	ldr	r1, [r4, #MON_CORE_THREAD]
	cmp	r1, #0
	beq	1f
	bl	mon_trap
	mov	r0, #0
	b	2f
1:	bl	mon_call

2:	cmp	r0, #0
	ldrd	r0, r1, [r4, #MON_CORE_PC]
	msr	spsr_fsxc, r1
	mov	sp, r5
	push	{r0}
	mov	lr, r4
	ldm	lr, {r0-lr}^
	clrex
	pop	{lr}
	bne	sm_smc_entry_optee
	movs	pc, lr
END_FUNC mon_smc_entry

	.section .bss.mon_blocks, "aw", %nobits
	.balign	64
blocks:
	.space	IMX6_CORES << MON_BLOCK_SHIFT
