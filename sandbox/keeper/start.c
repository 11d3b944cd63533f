// SPDX-License-Identifier: BSD-2-Clause
/* The keeper in its instance, which is wiped after this one errand. */
#include <abi/module.h>

#include "tasks.h"

#define CALL ((struct sb_keeper_call *)(RM_MODULE_BLOCK + SB_KEEPER_CALL))

_Static_assert(sizeof(struct rm_user_state) <= SB_KEEPER_CALL &&
		       SB_KEEPER_CALL + sizeof(*CALL) <= 4096,
	       "the block holds both");

struct tr_state *keeper_state(void)
{
	return (struct tr_state *)SB_KEEPER_STATE;
}

const void *keeper_object(void)
{
	return (const void *)SB_KEEPER_OBJECT;
}

void sb_start(void);

__attribute__((naked, section(".text.start"))) void sb_start(void)
{
	__asm__("mov sp, %0\n"
		"mov r0, %1\n"
		"add r0, %2\n"
		"bl sb_keep\n"
		"svc 0\n"
		".global hal_defences_off\n"
		".set hal_defences_off, %c1 + %c2" ::"i"(RM_MODULE_BASE),
		"i"(RM_MODULE_BLOCK), "i"(SB_KEEPER_CALL));
}
