// SPDX-License-Identifier: BSD-2-Clause
/* For tests that link the channel without the shield, and so never draw. */
#include <monitor/shield.h>
#include <stdlib.h>

const void *mon_private_bytes(uint32_t shield, uint32_t address)
{
	(void)shield;
	(void)address;
	abort();
}
