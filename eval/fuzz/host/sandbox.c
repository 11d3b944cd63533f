// SPDX-License-Identifier: BSD-2-Clause
/* The module faces-labels is called in place. Any other goes through the real sandbox. */
#include <string.h>

#include "../../../sandbox/tests/in_place.h"

typeof(sb_call) __real_sb_call, __wrap_sb_call;
typeof(sb_copy) __real_sb_copy, __wrap_sb_copy;

enum rushmore_status __wrap_sb_call(const struct rm_caller *caller,
				    struct rm_call *call, sb_core *core)
{
	const struct rm_service *service = in_place_service(call->service);

	return service ? service->invoke(caller, call) :
			 __real_sb_call(caller, call, core);
}

bool __wrap_sb_copy(const struct rm_caller *caller, void *to, const void *from,
		    size_t size, bool is_to_module)
{
	return caller->module ?
		       __real_sb_copy(caller, to, from, size, is_to_module) :
		       !!memcpy(to, from, size);
}
