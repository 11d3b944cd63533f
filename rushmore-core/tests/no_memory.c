// SPDX-License-Identifier: BSD-2-Clause
/* The core's own tests have no channel, so their callers have no memory. */
#include <channel/caller.h>
#include <hal/timer.h>
#include <stdlib.h>

void *ch_look_at(unsigned int slot, uint32_t address, bool to_write,
		 uint32_t *masks)
{
	(void)slot;
	(void)address;
	(void)to_write;
	*masks = 0;
	return NULL;
}

void ch_let_go(uint32_t masks)
{
	(void)masks;
}

void ch_end_at(unsigned int slot, uint64_t ends)
{
	(void)slot;
	(void)ends;
	abort();
}

uint64_t ch_end_overdue(void)
{
	return HAL_NEVER;
}

void ch_post_touch(uint32_t listeners, const struct rm_touch *touch)
{
	(void)listeners, (void)touch;
}

void ch_dismiss(unsigned int slot)
{
	(void)slot;
	abort();
}
