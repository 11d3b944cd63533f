// SPDX-License-Identifier: BSD-2-Clause
/* A channel that calls the display core in this process, as the app `viewer`. */
#include <channel/caller.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "../channel/channel.h"
#include "loopback_channel.h"

struct rm_channel {
	struct rm_caller caller;
};

atomic_size_t loopback_shared_bytes;
atomic_uint loopback_calls[LOOPBACK_COMMANDS];

enum rushmore_status rm_channel_open(struct rm_channel **channel)
{
	*channel = malloc(sizeof(**channel));
	(*channel)->caller = (struct rm_caller){
		.name = "viewer",
		.rights = { 0,
			    0,
			    1280,
			    800,
			    32,
			    2,
			    { RM_DEFAULT_SERVICE_UUID, "a label service" } },
	};
	return RUSHMORE_OK;
}

void rm_channel_close(struct rm_channel *channel)
{
	free(channel);
}

bool rm_channel_is_attested(const struct rm_channel *channel)
{
	return !channel->caller.anonymous;
}

enum rushmore_status rm_channel_alloc(struct rm_channel *channel, size_t size,
				      struct rm_buffer *buffer)
{
	(void)channel;
	*buffer = (struct rm_buffer){ .data = malloc(size), .size = size };
	loopback_shared_bytes += size;
	return RUSHMORE_OK;
}

void rm_channel_free(struct rm_buffer *buffer)
{
	loopback_shared_bytes -= buffer->size;
	free(buffer->data);
	*buffer = (struct rm_buffer){ 0 };
}

enum rushmore_status rm_channel_call(struct rm_channel *channel,
				     const struct rm_request *request,
				     struct rm_result *result)
{
	const struct rm_payload *payload = &request->payload;
	uint64_t args[RM_MAX_ARGS / 8];
	struct rm_result reply = { 0 };
	struct rm_call call = { request->service, request->command, args,
				request->args_size, .result = reply.data };
	enum rushmore_status status;

	if (request->args_size)
		memcpy(args, request->args, request->args_size);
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
