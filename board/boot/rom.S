/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Stands in for the boot ROM, which the emulator lacks. The runner has loaded
 * U-Boot, and appends to this code what it found in U-Boot's header: pairs of
 * an address and a value to write there, and then 0 and the entry point.
 *
 * r0: the next pair. r1: its address. r2: its value.
 */
	.arm
	.text
	.global _start
_start:
	adr	r0, pairs
1:	ldmia	r0!, {r1, r2}
	cmp	r1, #0
	strne	r2, [r1]
	bne	1b
	dsb
	bx	r2
pairs:
