// SPDX-License-Identifier: BSD-2-Clause
/* A channel that calls the display core in this process, as the app `viewer`. */
#include <channel/caller.h>
#include <stdatomic.h>
#include <abi/pta.h>
#include <rushmore/admin.h>
#include <stdlib.h>
#include <string.h>

#include "../admin/ask.h"
#include "../channel/channel.h"
#include "loopback_channel.h"

struct rushmore__channel {
	struct rm_caller caller;
};

atomic_size_t loopback_shared_bytes;
atomic_uint loopback_calls[LOOPBACK_COMMANDS];
atomic_bool loopback_withholds;
atomic_uint loopback_first_word;

enum rushmore_status rushmore__channel_open(struct rushmore__channel **channel)
{
	*channel = malloc(sizeof(**channel));
	(*channel)->caller = (struct rm_caller){
		.shielded = true,
		.name = "viewer",
		.rights = { 0,
			    0,
			    1280,
			    800,
			    32,
			    3,
			    { RM_DEFAULT_SERVICE_UUID, "a label service",
			      "b label service" } },
	};
	return RUSHMORE_OK;
}

void rushmore__channel_close(struct rushmore__channel *channel)
{
	free(channel);
}

bool rushmore__channel_is_attested(const struct rushmore__channel *channel)
{
	return !channel->caller.anonymous;
}

enum rushmore_status rushmore__channel_alloc(struct rushmore__channel *channel,
					     size_t size,
					     struct rushmore__buffer *buffer)
{
	(void)channel;
	*buffer =
		(struct rushmore__buffer){ .data = malloc(size), .size = size };
	loopback_shared_bytes += size;
	return RUSHMORE_OK;
}

void rushmore__channel_free(struct rushmore__buffer *buffer)
{
	loopback_shared_bytes -= buffer->size;
	free(buffer->data);
	*buffer = (struct rushmore__buffer){ 0 };
}

enum rushmore_status
rushmore__channel_call(struct rushmore__channel *channel,
		       const struct rushmore__request *request,
		       struct rushmore__result *result)
{
	const struct rushmore__payload *payload = &request->payload;
	uint64_t args[RM_MAX_ARGS / 8] = { 0 };
	struct rushmore__result reply = { 0 };
	struct rm_call call = { request->service, request->command, args,
				request->args_size, .result = reply.data };
	enum rushmore_status status;

	if (request->args_size)
		memcpy(args, request->args, request->args_size);
	loopback_first_word = (uint32_t)args[0];
	if (loopback_withholds)
		return RUSHMORE_E_BAD_REPLY;
	if (payload->buffer) {
		if (payload->offset + payload->size > payload->buffer->size)
			abort();
		call.payload =
			(uint8_t *)payload->buffer->data + payload->offset;
		call.payload_size = payload->size;
	}
	loopback_calls[request->command % LOOPBACK_COMMANDS]++;
	status = ch_handler()->call(&channel->caller, &call);
	reply.size = call.result_size;
	if (result)
		*result = reply;
	return status;
}

enum rushmore_status rushmore__ask(enum rm_pta_command command, void *data,
				   size_t *size)
{
	return ch_handler()->manage(command, data, size);
}
