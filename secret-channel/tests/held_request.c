// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux holds a request's thread at its MAC check, ends its app, and launches
 * others until one has the same session id. Prints whom the request ran as.
 */
#include <gate/siphash.h>
#include <integrity/mmu.h>
#include <stdio.h>
#include <string.h>

#include "../../platform/host/machine.h"
#include "../channel.h"

struct im_usage im_usage;

static struct ch_session *sender;
static bool is_held;

static enum rushmore_status print_caller(const struct rm_caller *caller,
					 struct rm_call *call)
{
	(void)call;
	puts(caller->name);
	return RUSHMORE_OK;
}

static void release(unsigned int slot)
{
	(void)slot;
}

CH_HANDLER(printer) = { .call = print_caller, .release = release };

static struct ch_session *launch(const char *name)
{
	struct ch_session *session = ch_session_reserve();

	snprintf(session->caller.name, sizeof(session->caller.name), "%s",
		 name);
	session->process->state = MON_LIVE;
	return session;
}

static void reuse_the_id(void)
{
	uint32_t id = sender->process->id;
	struct ch_session *next = sender;

	for (uint32_t n = 0; n < (1U << MON_ID_BITS) / MON_PROCESSES; n++) {
		ch_session_abandon(next);
		next = launch("another app");
		if (next->process->id == id)
			break;
	}
}

typeof(rm_siphash128) __real_rm_siphash128, __wrap_rm_siphash128;

void __wrap_rm_siphash128(uint8_t *tag, const uint8_t *key, uint64_t direction,
			  const void *body, size_t size)
{
	__real_rm_siphash128(tag, key, direction, body, size);
	if (is_held && direction == RM_MAC_REQUEST)
		reuse_the_id();
}

int main(void)
{
	host_machine_init();
	sender = launch("the sender");
	for (uint64_t counter = 1; counter <= 2; counter++) {
		union rm_wire_message message = {
			.request = { .version = RM_WIRE_VERSION,
				     .session = sender->process->id,
				     .counter = counter }
		};

		__real_rm_siphash128(
			message.request.mac,
			(const uint8_t *)sender->process->secrets.mac_key,
			RM_MAC_REQUEST, &message.request.version,
			RM_WIRE_REQUEST_BODY(0));
		is_held = counter == 2;
		if (ch_request((struct ch_shared){ &message, sizeof(message) },
			       (struct ch_shared){ 0 }))
			puts("refused");
	}
	return 0;
}
