/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Stands in for the boot loader, once the emulator has loaded the images. It
 * runs from on-chip RAM, because DRAM must be idle while the TZASC is put in
 * its path.
 *
 * OP-TEE is entered in secure SVC with r0 = 0, r1 = 0, r2 = the device tree.
 */
#include <hal/memory_map.h>

#define IOMUXC_GPR9 0x020e0024
#define GPR9_TZASC1_ENABLE (1 << 0)
#define GPR9_TZASC2_ENABLE (1 << 1)
#define TZASC1_REGION0_ATTRIBUTES 0x021d0108
#define TZASC2_REGION0_ATTRIBUTES 0x021d4108
#define REGION_OPEN_TO_BOTH_WORLDS 0xf0000000

	.arm
	.text
	.global _start
_start:
	ldr	r0, =IOMUXC_GPR9
	ldr	r1, [r0]
	orr	r1, r1, #(GPR9_TZASC1_ENABLE | GPR9_TZASC2_ENABLE)
	str	r1, [r0]

	/*
	 * OP-TEE reads the device tree through a non-secure mapping before it
	 * programs the TZASCs, and closes region 0 again when it does.
	 */
	mov	r1, #REGION_OPEN_TO_BOTH_WORLDS
	ldr	r0, =TZASC1_REGION0_ATTRIBUTES
	str	r1, [r0]
	ldr	r0, =TZASC2_REGION0_ATTRIBUTES
	str	r1, [r0]
	dsb

	mov	r0, #0
	mov	r1, #0
	ldr	r2, =RM_DEVICE_TREE_ADDRESS
	ldr	pc, =RM_OPTEE_RAM_BASE
