/* SPDX-License-Identifier: BSD-2-Clause */
/* The addresses are those of abi/shield.h. Only the code is in the image. */
ENTRY(rt_entry)
SECTIONS
{
	. = 0x7f000000;
	.text : {
		*(.text.entry)
		. = 0x400;
		KEEP(*(.rushmore.gate))
		*(.text .text.*) *(.rodata .rodata.*)
		. = ALIGN(4096);
	}
	ASSERT(SIZEOF(.text) <= 32 * 4096, "the monitor maps 32 pages at most")

	. = 0x7f100000;
	.bss : { *(.bss .bss.*) *(COMMON) }
	ASSERT(. <= 0x7f400000, "the data runs into the threads' blocks")
	.data : { *(.data .data.*) }
	ASSERT(SIZEOF(.data) == 0, "nothing would load initialised data")

	/DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) *(.note*) }
}
