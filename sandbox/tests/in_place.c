// SPDX-License-Identifier: BSD-2-Clause
#include "in_place.h"

#include <sandbox/keeper.h>
#include <string.h>

bool sb_run_keeper(struct sb_keeper_call *call)
{
	sb_keep(call);
	return true;
}

const struct rm_service *in_place_service(const uint8_t *uuid)
{
	for (const struct rm_service *it = __start_rm_services;
	     it < __stop_rm_services; it++)
		if (!memcmp(it->uuid, uuid, RM_UUID_SIZE))
			return it;
	return NULL;
}
