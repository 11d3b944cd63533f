// SPDX-License-Identifier: BSD-2-Clause
#include "channel.h"

#include <errno.h>
#include <gate/call.h>
#include <stdlib.h>
#include <string.h>

#include "lanes.h"

struct rushmore__channel {
	int device;
	unsigned int forks; /* when it was opened */
	struct rushmore__session session;
	struct rushmore__lanes lanes;
	struct rushmore__buffer
		messages; /* a union rm_wire_message for each lane */
};

/* A thread cancelled with a lock, a lane or a counter would stall the rest. */
static int hold_cancellation(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static void restore_cancellation(int state)
{
	pthread_setcancelstate(state, NULL);
}

/* Its lanes and their locks are then the parent's. */
static bool is_inherited(const struct rushmore__channel *channel)
{
	return channel->forks != rushmore__session_forks();
}

static enum rushmore_status connect_device(struct rushmore__channel *channel)
{
	enum rushmore_status status =
		rushmore__transport_open(&channel->device);

	if (status)
		return status;
	status = rushmore__lanes_init(&channel->lanes, channel->device);
	if (!status)
		status = rushmore__transport_alloc(
			channel->device,
			RUSHMORE__CHANNEL_LANES * sizeof(union rm_wire_message),
			&channel->messages);
	if (status)
		rushmore__transport_close(channel->device);
	return status;
}

static enum rushmore_status open_channel(struct rushmore__channel **opened,
					 bool plain)
{
	struct rushmore__channel *channel = calloc(1, sizeof(*channel));
	int cancellation = hold_cancellation();
	enum rushmore_status status = channel ?
					      rushmore__session_watch_forks() :
					      RUSHMORE_E_NO_MEMORY;

	if (!status && !plain)
		status = rushmore__session_join(&channel->session);
	if (!status)
		status = connect_device(channel);
	if (status) {
		free(channel);
		channel = NULL;
	} else {
		channel->forks = rushmore__session_forks();
	}
	*opened = channel;
	restore_cancellation(cancellation);
	return status;
}

enum rushmore_status rushmore__channel_open(struct rushmore__channel **channel)
{
	return open_channel(channel, false);
}

enum rushmore_status
rushmore__channel_open_plain(struct rushmore__channel **channel)
{
	return open_channel(channel, true);
}

void rushmore__channel_close(struct rushmore__channel *channel)
{
	if (!channel)
		return;
	rushmore__transport_free(&channel->messages);
	rushmore__transport_close(channel->device);
	free(channel);
}

bool rushmore__channel_is_attested(const struct rushmore__channel *channel)
{
	return channel->session.kind == RUSHMORE__SESSION_ATTESTED;
}

enum rushmore_status rushmore__channel_alloc(struct rushmore__channel *channel,
					     size_t size,
					     struct rushmore__buffer *buffer)
{
	*buffer = (struct rushmore__buffer){ 0 };
	if (is_inherited(channel))
		return rushmore__session_reason();
	if (!size)
		return RUSHMORE_E_BAD_REQUEST;
	return rushmore__transport_alloc(channel->device, size, buffer);
}

void rushmore__channel_free(struct rushmore__buffer *buffer)
{
	rushmore__transport_free(buffer);
}

static enum rushmore_status gate_status(int answer,
					enum rushmore_status failure)
{
	if (answer == RM_GATE_OK)
		return RUSHMORE_OK;
	return answer == -ENOSYS ? rushmore__session_reason() : failure;
}

enum rushmore_status
rushmore__channel_build(const struct rushmore__channel *channel,
			const struct rushmore__request *request,
			uint64_t counter, struct rm_wire_request *message)
{
	size_t body_size = RM_WIRE_REQUEST_BODY(request->args_size);

	if (channel->session.kind == RUSHMORE__SESSION_NONE)
		return RUSHMORE_E_NOT_ATTESTED;
	if (request->args_size > RM_MAX_ARGS)
		return RUSHMORE_E_BAD_REQUEST;
	*message = (struct rm_wire_request){
		.version = RM_WIRE_VERSION,
		.args_size = (uint16_t)request->args_size,
		.session = channel->session.id,
		.counter = counter,
		.command = request->command,
	};
	memcpy(message->service, request->service, RM_UUID_SIZE);
	if (request->args_size)
		memcpy(message->args, request->args, request->args_size);
	if (!rushmore__channel_is_attested(channel))
		return RUSHMORE_OK;
	return gate_status(
		rm_gate_mac_request(message->mac, &message->version, body_size),
		RUSHMORE_E_BAD_REQUEST);
}

/* This status has no MAC, so it must not pass for one of a service's. */
static enum rushmore_status refusal(uint32_t status)
{
	if (rushmore__session_is_reason(status) ||
	    status == RUSHMORE_E_BAD_REQUEST || status == RUSHMORE_E_BAD_MAC ||
	    status == RUSHMORE_E_REPLAY || status == RUSHMORE_E_INTERNAL)
		return status;
	return RUSHMORE_E_BAD_REPLY;
}

static bool payload_fits(const struct rushmore__payload *payload)
{
	return payload->buffer && payload->offset <= payload->buffer->size &&
	       payload->size <= payload->buffer->size - payload->offset;
}

static enum rushmore_status exchange(struct rushmore__channel *channel,
				     const struct rm_wire_request *message,
				     struct rushmore__memref payload,
				     struct rm_wire_reply *reply)
{
	unsigned int lane = rushmore__lanes_take(&channel->lanes);
	union rm_wire_message *slots = channel->messages.data;
	struct rushmore__invoke invoke = {
		.command = RM_PTA_REQUEST,
		.memrefs = { { &channel->messages, lane * sizeof(*slots),
			       sizeof(*slots), RUSHMORE__IN_OUT },
			     payload },
	};
	enum rushmore_status status;

	slots[lane].request = *message;
	status = rushmore__transport_invoke(
		channel->device, channel->lanes.tee_sessions[lane], &invoke);
	*reply = slots[lane].reply;
	rushmore__lanes_return(&channel->lanes, lane);
	if (status)
		return status;
	return invoke.status ? refusal(invoke.status) : RUSHMORE_OK;
}

enum rushmore_status
rushmore__channel_send(struct rushmore__channel *channel,
		       const struct rm_wire_request *message,
		       const struct rushmore__payload *payload,
		       struct rm_wire_reply *reply)
{
	struct rushmore__memref memref = { 0 };

	if (is_inherited(channel))
		return rushmore__session_reason();
	if (payload && payload->size) {
		if (!payload_fits(payload))
			return RUSHMORE_E_BAD_REQUEST;
		memref = (struct rushmore__memref){ payload->buffer,
						    payload->offset,
						    payload->size,
						    RUSHMORE__IN };
	}
	return exchange(channel, message, memref, reply);
}

static enum rushmore_status
authenticate(const struct rushmore__channel *channel,
	     const struct rm_wire_reply *reply)
{
	size_t body_size = RM_WIRE_REPLY_BODY(reply->result_size);

	if (reply->result_size > RM_MAX_RESULT)
		return RUSHMORE_E_BAD_REPLY;
	if (channel->session.kind == RUSHMORE__SESSION_ANONYMOUS)
		return RUSHMORE_OK;
	return gate_status(
		rm_gate_verify_reply(reply->mac, &reply->version, body_size),
		RUSHMORE_E_BAD_REPLY);
}

enum rushmore_status
rushmore__channel_check(const struct rushmore__channel *channel,
			const struct rm_wire_reply *reply, uint64_t counter,
			struct rushmore__result *result)
{
	enum rushmore_status status = authenticate(channel, reply);

	if (result)
		result->size = 0;
	if (status)
		return status;
	if (reply->version != RM_WIRE_VERSION || reply->zero ||
	    reply->session != channel->session.id || reply->counter != counter)
		return RUSHMORE_E_BAD_REPLY;
	if (result) {
		result->size = reply->result_size;
		memcpy(result->data, reply->result, result->size);
	}
	return reply->status;
}

static enum rushmore_status call(struct rushmore__channel *channel,
				 const struct rushmore__request *request,
				 struct rushmore__result *result)
{
	struct rm_wire_request message;
	struct rm_wire_reply reply;
	struct rushmore__ticket ticket;
	enum rushmore_status status = rushmore__session_take_counter(&ticket);

	if (status)
		return status;
	status = rushmore__channel_build(channel, request, ticket.counter,
					 &message);
	if (!status)
		status = rushmore__channel_send(channel, &message,
						&request->payload, &reply);
	rushmore__session_return_counter(&ticket);
	if (status)
		return status;
	return rushmore__channel_check(channel, &reply, ticket.counter, result);
}

enum rushmore_status
rushmore__channel_call(struct rushmore__channel *channel,
		       const struct rushmore__request *request,
		       struct rushmore__result *result)
{
	int cancellation = hold_cancellation();
	enum rushmore_status status;

	if (result)
		result->size = 0;
	status = call(channel, request, result);
	restore_cancellation(cancellation);
	return status;
}

static enum rushmore_status
invoke_on_any_lane(struct rushmore__channel *channel,
		   struct rushmore__invoke *invoke)
{
	int cancellation = hold_cancellation();
	unsigned int lane = rushmore__lanes_take(&channel->lanes);
	enum rushmore_status status = rushmore__transport_invoke(
		channel->device, channel->lanes.tee_sessions[lane], invoke);

	rushmore__lanes_return(&channel->lanes, lane);
	restore_cancellation(cancellation);
	return status ? status : invoke->status;
}

enum rushmore_status rushmore__channel_invoke(struct rushmore__channel *channel,
					      enum rm_pta_command command,
					      void *data, size_t *size)
{
	bool sends = command == RM_PTA_SET_POLICY || command == RM_PTA_LOAD ||
		     command == RM_PTA_UNLOAD;
	const bool is_both = command == RM_PTA_REPORT;
	struct rushmore__buffer buffer;
	struct rushmore__invoke invoke = {
		.command = command,
		.memrefs = { { &buffer, 0, *size,
			       is_both ? RUSHMORE__IN_OUT :
			       sends   ? RUSHMORE__IN :
					 RUSHMORE__OUT } },
	};
	enum rushmore_status status =
		rushmore__channel_alloc(channel, *size, &buffer);

	if (status)
		return status;
	if (sends || is_both)
		memcpy(buffer.data, data, *size);
	status = invoke_on_any_lane(channel, &invoke);
	if (!status && !sends) {
		if (invoke.memrefs[0].size < *size)
			*size = invoke.memrefs[0].size;
		memcpy(data, buffer.data, *size);
	}
	rushmore__channel_free(&buffer);
	return status;
}
