// SPDX-License-Identifier: BSD-2-Clause
/* The core's own tests have no channel, so their callers have no memory. */
#include <channel/caller.h>

const void *ch_look_at(unsigned int slot, uint32_t address, uint32_t *masks)
{
	(void)slot;
	(void)address;
	*masks = 0;
	return NULL;
}

void ch_let_go(uint32_t masks)
{
	(void)masks;
}
