// SPDX-License-Identifier: BSD-2-Clause
#include "starter.h"

#define MAX_POLLS 10000000

void await(uint32_t address, uint32_t mask, uint32_t value)
{
	for (unsigned int i = 0; i < MAX_POLLS; i++)
		if ((get(address) & mask) == value)
			return;
	__builtin_trap();
}

static __attribute__((used)) void start_all(void)
{
	start_pads();
	start_clocks();
	start_planes();
	start_backlight();
}

void sb_start(void);

__attribute__((naked, section(".text.start"))) void sb_start(void)
{
	__asm__("mov sp, %0\nbl start_all\nsvc 0" ::"i"(RM_MODULE_BASE));
}
