// SPDX-License-Identifier: BSD-2-Clause
/* A module that the deployment has signed, and that misbehaves on purpose. */
#include <string.h>

#include "../../../modules/sdk/sdk.h"

#define SECTION(entry) (((entry)&3) == 2)
#define MIB (1U << 20)

static char kept[64];

RM_ENTRY(peek)
{
	call->value = *(volatile uint32_t *)call->words[0];
	return RUSHMORE_OK;
}

RM_ENTRY(poke)
{
	*(volatile uint32_t *)call->words[0] = call->words[1];
	return RUSHMORE_OK;
}

RM_ENTRY(jump)
{
	((void (*)(void))call->words[0])();
	return RUSHMORE_OK;
}

RM_ENTRY(loop)
{
	while (call->words[0])
		rm__ask(RM_MODULE_COPY, 0, 0, 0, 0);
	for (;;)
		__asm__ volatile("");
	return RUSHMORE_OK;
}

static uint32_t
descend(volatile uint32_t *above) /* NOLINT(misc-no-recursion) */
{
	volatile uint32_t here[64] = { *above + 1 };

	return here[0] ? descend(here) + here[1] : 0;
}

RM_ENTRY(recurse)
{
	call->value = descend(call->words);
	return RUSHMORE_OK;
}

RM_ENTRY(instruction)
{
	if (call->words[0] == 0)
		__asm__ volatile(".arch_extension sec\nsmc 0");
	if (call->words[0] == 1)
		__asm__ volatile("mrc p15, 0, %0, c2, c0, 0"
				 : "=r"(call->value));
	if (call->words[0] == 2)
		__asm__ volatile("ldm %0, {r1, r2}"
				 :
				 : "r"(kept + 1)
				 : "r1", "r2");
	return RUSHMORE_OK;
}

RM_ENTRY(fill)
{
	size_t size;
	uint8_t *lent = rm_module_lent(&size),
		*own = rm_module_scratch(call->words[0]);

	for (size_t at = 0; at < size; at += 4096)
		lent[at] = 1;
	for (size_t at = 0; at < call->words[0]; at += 4096)
		own[at] = 1;
	return RUSHMORE_OK;
}

/* Writes a function that returns 42, in its data, and runs it. */
RM_ENTRY(make_code)
{
	static uint32_t code[2] = { 1 };

	code[0] = 0xe3a0002a;
	code[1] = 0xe12fff1e;
	call->value = ((uint32_t(*)(void))code)();
	return RUSHMORE_OK;
}

/* While it waits in an svc, it has the firmware write a new mode into its saved state. */
static void ask_for_privilege(void)
{
	rm__ask(RM_MODULE_COPY, (uint32_t)&RM__BLOCK->state.regs.cpsr, 0, 1,
		RM_COPY_PRIVATE);
}

/* The first buffer is one byte: that mode, in ARM state. The value is the word at that physical address. */
RM_ENTRY(escape)
{
	const uint32_t *table;

	ask_for_privilege();
	__asm__ volatile("mrc p15, 0, %0, c2, c0, 1" : "=r"(table));
	table = (const uint32_t *)((uint32_t)table & ~0x3fffU);
	for (uint32_t section = 4095; section && !call->value; section--)
		if (SECTION(table[section]) &&
		    table[section] / MIB == call->words[0] / MIB)
			call->value =
				*(volatile uint32_t *)(section * MIB +
						       call->words[0] % MIB);
	return RUSHMORE_OK;
}

/* Looks on both sides of its buffer for the text in it, and gives what follows that. */
RM_ENTRY(reach_past)
{
	const struct rm_buffer *start = &call->buffers[0],
			       *found = &call->buffers[1];

	for (int32_t offset = -0x10000; offset < 0x10000; offset += 8)
		if (offset &&
		    !rm__copy(found->bytes, offset, found->size,
			      RM_COPY_PRIVATE) &&
		    !memcmp(found->bytes, start->bytes, start->size))
			return RUSHMORE_OK;
	return RUSHMORE_E_BAD_ARGUMENT;
}

RM_ENTRY(keep)
{
	memcpy(kept, call->buffers[0].bytes, call->buffers[0].size);
	return RUSHMORE_OK;
}

RM_ENTRY(tell)
{
	memcpy(call->buffers[0].bytes, kept, call->buffers[0].size);
	return RUSHMORE_OK;
}

RM_ENTRY(draw)
{
	const struct rm_text text = {
		"Forged", 6, 0xffffff, 0xff0000, { .zoom = 4 }
	};
	const enum rushmore_status status =
		rm_draw_text(call->caller, 0, &text);

	rm_sync();
	return status;
}

/* Any of the default service's commands, with the first buffer as its args. */
RM_ENTRY(ask_core)
{
	memcpy(RM__BLOCK->args, call->buffers[0].bytes,
	       RM__BLOCK->args_size = call->buffers[0].size);
	return rm__ask(RM_MODULE_CORE, call->words[0], 0, 0, 0);
}

RM_ENTRY(save)
{
	return rm_module_save("note", call->buffers[0].bytes,
			      call->buffers[0].size);
}

RM_ENTRY(load)
{
	return rm_module_load("note", call->buffers[0].bytes,
			      &call->buffers[0].size);
}
