/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A program that the firmware carries is all code, at RM_MODULE_BASE. What libsodium keeps as data is never written
 * here, since nothing calls sodium_init().
 */
ENTRY(sb_start)
SECTIONS
{
	. = 0x400000;
	.text : {
		KEEP(*(.text.start))
		*(.text .text.*) *(.rodata .rodata.*) *(.data .data.*) *(.got .got.*)
		. = ALIGN(4096);
	}
	ASSERT(SIZEOF(.text) <= 40 * 4096, "the firmware has room for 40 pages")
	.bss : { *(.bss .bss.*) *(COMMON) }
	ASSERT(SIZEOF(.bss) == 0, "it can write only to its stack and its block")

	/DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) *(.note*) *(.eh_frame*) }
}
