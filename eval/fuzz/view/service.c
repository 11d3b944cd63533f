// SPDX-License-Identifier: BSD-2-Clause
/* The channel, which takes each counter once and in any order, and its service. */
#include <rushmore/status.h>

#include "model.h"

#define BODY offsetof(struct rm_wire_request, version)

uint8_t panel[SCREEN_SIZE];

static bool is_spent[RM_WIRE_WINDOW], is_open[CONTENTS];

static struct content *find(const uint8_t *digest)
{
	for (unsigned int i = DOCUMENT; i < SEALED_END; i++)
		if (!memcmp(digest, preamble_of(&contents[i])->grant.content,
			    RM_DIGEST_SIZE))
			return &contents[i];
	return NULL;
}

/* It is lenient with the header, so that only the reply has the true one. */
static enum rushmore_status open_content(const uint8_t *digest, uint32_t size,
					 struct rm_wire_reply *reply)
{
	const struct content *content = find(digest);

	if (!content || size != sizeof(struct rm_content_preamble))
		return RUSHMORE_E_BAD_GRANT;
	is_open[content - contents] = true;
	reply->result_size = sizeof(struct rm_content_header);
	memcpy(reply->result, preamble_of(content), reply->result_size);
	return RUSHMORE_OK;
}

static enum rushmore_status read_plain(const struct rm_plain_args *args,
				       const uint8_t *payload, uint32_t size)
{
	const struct content *content = find(args->frame.content);
	const uint32_t frame = args->frame.number;

	RULE(may_read && args->address > APP_END &&
	     args->address < RM_SHIELD_PRIVATE_END);
	if (!content || !is_open[content - contents])
		return RUSHMORE_E_NOT_OPEN;
	RULE(content->is_readable && !args->stripe &&
	     frame < preamble_of(content)->header.frame_count);
	if (size != RM_SEALED_STRIPE_SIZE ||
	    memcmp(payload,
		   (const uint8_t *)(preamble_of(content) + 1) + frame * size,
		   size))
		return RUSHMORE_E_BAD_TAG;
	if (memory_reach(args->address, RM_STRIPE_SIZE, RM_SHIELD_WRITE) <
	    RM_STRIPE_SIZE)
		return RUSHMORE_E_BAD_ARGUMENT;
	memory_put(args->address, content->bytes + frame * RM_STRIPE_SIZE,
		   HAL_MIN(content->size - frame * RM_STRIPE_SIZE,
			   RM_STRIPE_SIZE));
	return RUSHMORE_OK;
}

static enum rushmore_status draw(const struct rm_draw_args *args)
{
	RULE(may_draw && args->width == SCREEN_WIDTH &&
	     args->height == SCREEN_HEIGHT && !args->damage_count);
	RULE(args->address < RM_SHIELD_PRIVATE_END &&
	     app_can_read(args->address, SCREEN_SIZE));
	memory_get(panel, args->address, SCREEN_SIZE);
	return RUSHMORE_OK;
}

static enum rushmore_status run(const struct rm_wire_request *request,
				const uint8_t *payload, uint32_t size,
				struct rm_wire_reply *reply)
{
	const struct content *content = find(request->args);

	switch (request->command) {
	case RM_OPEN:
		return open_content(request->args, size, reply);
	case RM_CLOSE:
		RULE(content);
		is_open[content - contents] = false;
		return RUSHMORE_OK;
	case RM_READ_PLAIN:
		return read_plain((const void *)request->args, payload, size);
	case RM_DRAW:
		return draw((const void *)request->args);
	default:
		RULE(request->command == RM_SYNC);
		return RUSHMORE_OK;
	}
}

bool service_serve(union rm_wire_message *message, const uint8_t *payload,
		   uint32_t size)
{
	const struct rm_wire_request *request = &message->request;
	struct rm_wire_reply reply = { .version = request->version,
				       .session = request->session,
				       .counter = request->counter };
	uint8_t mac[RM_MAC_SIZE];

	if (request->args_size > RM_MAX_ARGS)
		return false;
	mac_of(mac, RM_MAC_REQUEST, (const uint8_t *)request + BODY,
	       RM_WIRE_REQUEST_BODY(request->args_size));
	if (memcmp(mac, request->mac, sizeof(mac)) ||
	    request->counter >= RM_WIRE_WINDOW || is_spent[request->counter])
		return false;
	RULE(request->version == RM_WIRE_RUNTIME &&
	     request->session == SESSION);
	is_spent[request->counter] = true;
	reply.status = run(request, payload, size, &reply);
	mac_of(reply.mac, RM_MAC_REPLY, (const uint8_t *)&reply + BODY,
	       RM_WIRE_REPLY_BODY(reply.result_size));
	message->reply = reply;
	return true;
}
