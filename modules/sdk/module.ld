/* SPDX-License-Identifier: BSD-2-Clause */
/* A module's three parts, from RM_MODULE_BASE. `rushmore sign-module` reads this layout. */
ENTRY(rm__start)
/* libgcc, which comes last, calls raise(). */
EXTERN(rm__start raise)
PHDRS
{
	code PT_LOAD FLAGS(5);
	constants PT_LOAD FLAGS(4);
	data PT_LOAD FLAGS(6);
}
SECTIONS
{
	. = 0x400000;
	.text : { KEEP(*(.text.rm__start)) *(.text .text.*) } :code

	. = ALIGN(4096);
	.rodata : { *(.rodata .rodata.*) *(.data.rel.ro .data.rel.ro.*) *(.got .got.*) } :constants
	.note.gnu.build-id : { *(.note.gnu.build-id) } :constants
	rm_entries : { KEEP(*(rm_entries)) } :constants
	rm_services : {
		rm__service = .;
		KEEP(*(rm_services))
		rm__services_end = .;
	} :constants

	. = ALIGN(4096);
	.data : { *(.data .data.*) } :data
	.bss : { *(.bss .bss.*) *(COMMON) . = ALIGN(8); } :data
	rm__end = .;

	.unsupported : { KEEP(*(.tdata* .tbss* .init_array* .preinit_array*)) } :data
	ASSERT(SIZEOF(.unsupported) == 0, "a module has no thread-local variables or constructors")
	/DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) *(.note*) *(.eh_frame*) }
}
