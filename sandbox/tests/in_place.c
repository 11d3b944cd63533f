// SPDX-License-Identifier: BSD-2-Clause
#include "in_place.h"

#include <assert.h>
#include <hal/timer.h>
#include <hal/util.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "../keeper/tasks.h"

static struct tr_state state;
static _Alignas(8) uint8_t inbox[SB_KEEPER_ROOM];

struct tr_state *keeper_state(void)
{
	return &state;
}

const void *keeper_object(void)
{
	return inbox;
}

enum rushmore_status in_place_reboot(const void *boot, size_t size)
{
	memset(&state, 0, sizeof(state));
	return sb_ask_keeper(&(struct sb_errand){ SB_START, &(bool){ false },
						  sizeof(bool), .object = boot,
						  .object_size = size });
}

/* With the root in DEPLOYMENT_KEY, and no keyring. */
static void start(void)
{
	const char *hex = getenv("DEPLOYMENT_KEY");
	struct rm_boot boot = { 0 };
	const bool failed = sodium_hex2bin(boot.root, sizeof(boot.root), hex,
					   strlen(hex), NULL, NULL, NULL) ||
			    in_place_reboot(&boot, sizeof(boot));

	assert(!failed);
}

bool sb_run_keeper(struct sb_keeper_call *call, const void *object)
{
	static bool has_started;

	if (!has_started) {
		has_started = true;
		start();
	}
	if (object)
		memcpy(inbox, object,
		       HAL_MIN(call->object_size, sizeof(inbox)));
	call->ticks = hal_timer_now();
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
