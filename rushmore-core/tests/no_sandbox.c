// SPDX-License-Identifier: BSD-2-Clause
/* The core's own tests have only modules that are called in place. */
#include <abi/pta.h>
#include <string.h>

#include "../../sandbox/tests/in_place.h"

enum rushmore_status sb_call(const struct rm_caller *caller,
			     struct rm_call *call, sb_core *core)
{
	const struct rm_service *service = in_place_service(call->service);

	(void)core;
	return service ? service->invoke(caller, call) : RUSHMORE_E_NO_SERVICE;
}

void sb_release(unsigned int slot)
{
	(void)slot;
}

enum rushmore_status sb_manage(uint32_t command, void *bytes, size_t *size)
{
	(void)bytes, (void)size;
	return command == RM_PTA_SET_POLICY ? RUSHMORE_OK :
					      RUSHMORE_E_NO_SERVICE;
}

bool sb_copy(const struct rm_caller *caller, void *to, const void *from,
	     size_t size, bool is_to_module)
{
	(void)caller, (void)is_to_module;
	memcpy(to, from, size);
	return true;
}

/* A driver that has started, and that nobody touches. */
uint64_t sb_run_touch_driver(sb_finger *report)
{
	report((const uint32_t[4]){ 0 }, 1);
	return 0;
}
