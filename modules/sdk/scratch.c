// SPDX-License-Identifier: BSD-2-Clause
/* The memory past a module's variables, handed out for the length of one call. */
#include "sdk.h"

extern uint8_t rm__end[];
static size_t used;

void *rm_module_scratch(size_t size)
{
	const size_t room = RM_MODULE_BASE + RM__BLOCK->manifest.layout.memory -
			    (uintptr_t)rm__end;
	void *bytes = rm__end + used;

	if (size > room - used)
		return NULL;
	used += RM_BUFFER_ROOM(size);
	return bytes;
}

void rm__free_scratch(void *mark)
{
	const size_t kept = mark ? (size_t)((uint8_t *)mark - rm__end) : 0;

	if (used > kept)
		rm_wipe(rm__end + kept, used - kept);
	used = kept;
}

void *rm_module_lent(size_t *size)
{
	*size = RM__BLOCK->manifest.layout.lent;
	return (void *)RM_MODULE_LENT;
}
