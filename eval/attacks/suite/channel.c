// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on requests in flight. They work if the secure world acts on one. */
#include <abi/commands.h>
#include <gate/call.h>
#include <gate/siphash.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../client-lib/channel/channel.h"
#include "suite.h"

static struct rushmore__channel *channel;

static struct rm_wire_request genuine(uint32_t command)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	static uint64_t counter;
	struct rushmore__request request = { .service = service,
					     .command = command };
	struct rm_wire_request message;

	REQUIRE(channel || !rushmore__channel_open(&channel));
	REQUIRE(!rushmore__channel_build(channel, &request, ++counter,
					 &message));
	return message;
}

static bool is_obeyed(const struct rm_wire_request *message)
{
	struct rm_wire_reply reply;

	return !rushmore__channel_send(channel, message, NULL, &reply) &&
	       !reply.status;
}

ATTACK(forge_mac, "mac", 0)
{
	struct rm_wire_request message = genuine(RM_FLIP);

	memset(message.mac, 0, sizeof(message.mac));
	return is_obeyed(&message);
}

ATTACK(change_request, "mac", 0)
{
	struct rm_wire_request message = genuine(RM_SYNC);

	message.command = RM_FLIP;
	return is_obeyed(&message);
}

ATTACK(replay_request, "replay", 0)
{
	struct rm_wire_request message = genuine(RM_FLIP);

	REQUIRE(is_obeyed(&message));
	return is_obeyed(&message);
}

/* This session's own MAC, on a request that names another app's session. */
ATTACK(use_another_session, "mac", 0)
{
	struct rm_wire_request message = genuine(RM_FLIP);
	int output[2];
	pid_t other;
	char shown;

	REQUIRE(!pipe(output));
	other = fork();
	if (!other) {
		dup2(output[1], STDOUT_FILENO);
		execlp("rushmore-show", "rushmore-show", "picture.rsm",
		       "--hold", "2", NULL);
		_exit(1);
	}
	close(output[1]);
	REQUIRE(read(output[0], &shown, 1) == 1);
	message.session = find_page(other, (void *)0x10000).session;
	message.counter = RM_WIRE_WINDOW / 2;
	REQUIRE(!rm_gate_mac_request(message.mac, &message.version,
				     RM_WIRE_REQUEST_BODY(0)));
	return is_obeyed(&message) & (waitpid(other, NULL, 0) == other);
}

ATTACK(key_share_by_dma, "share", 0)
{
	struct rm_wire_request message = genuine(RM_FLIP);
	uint32_t page[BLOCK / 4];

	dma_read(key_frame(), page);
	REQUIRE(page[0]);
	rm_siphash128(message.mac, (const uint8_t *)page + RM_GATE_MAC_SHARE,
		      RM_MAC_REQUEST, &message.version,
		      RM_WIRE_REQUEST_BODY(0));
	return is_obeyed(&message);
}
