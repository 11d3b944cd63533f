// SPDX-License-Identifier: BSD-2-Clause
/* What the secure world says of itself. */
#include <abi/counters.h>
#include <rushmore/admin.h>

#include "ask.h"

_Static_assert(sizeof(struct rm_counters) <=
		       RUSHMORE_MAX_COUNTERS * sizeof(uint32_t),
	       "there is room for each");

enum rushmore_status rushmore_get_identity(struct rushmore_identity *identity)
{
	size_t size = sizeof(*identity);
	enum rushmore_status status =
		rushmore__ask(RM_PTA_IDENTITY, identity, &size);

	return status || size == sizeof(*identity) ? status :
						     RUSHMORE_E_BAD_REPLY;
}

enum rushmore_status rushmore_get_counters(struct rushmore_counters *counters)
{
	struct rm_counters now = { 0 };
	size_t size = sizeof(now);
	enum rushmore_status status =
		rushmore__ask(RM_PTA_COUNTERS, &now, &size);

	counters->count = 0;
	if (status)
		return status;
#define ADD(name, text)                    \
	counters->all[counters->count++] = \
		(struct rushmore_counter){ #name, text, now.name };
	RM_COUNTER_TABLE(ADD)
	return RUSHMORE_OK;
}
