// SPDX-License-Identifier: BSD-2-Clause
/* One request: who sent it, then what it asks, then the reply. */
#include <gate/siphash.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/platform.h>
#include <string.h>

#include "channel.h"

struct exchange {
	struct rm_wire_request request;
	struct rm_wire_reply reply;
	struct ch_session *session;
	uint32_t key[RM_GATE_KEY_SIZE / sizeof(uint32_t)];
};

static enum rushmore_status why_not_live(const struct ch_session *session)
{
	if (session && session->process->state == MON_LIVE)
		return RUSHMORE_OK;
	if (session && session->process->state == MON_ENDED)
		return session->process->end_reason;
	return RUSHMORE_E_NOT_ATTESTED;
}

/*
 * The only look-up. Ids repeat, and Linux can stop this thread for as long as
 * that takes, so the session is kept from being reaped until leave().
 */
static enum rushmore_status enter(struct exchange *x)
{
	uint32_t masks = hal_lock();
	struct ch_session *session = ch_session_find(x->request.session);
	enum rushmore_status status = why_not_live(session);

	if (status == RUSHMORE_OK) {
		session->calls_running++;
		x->session = session;
		memcpy(x->key, session->process->secrets.mac_key,
		       sizeof(x->key));
	}
	hal_unlock(masks);
	return status;
}

static bool has_good_mac(const struct exchange *x)
{
	uint8_t expected[RM_MAC_SIZE];
	bool is_good;

	rm_siphash128(expected, (const uint8_t *)x->key, RM_MAC_REQUEST,
		      &x->request.version,
		      RM_WIRE_REQUEST_BODY(x->request.args_size));
	is_good = hal_equal_secret(expected, x->request.mac, sizeof(expected));
	/* It is the right tag for a request that the app never made. */
	hal_wipe(expected, sizeof(expected));
	return is_good || !RM_DEFENDS(mac);
}

static enum rushmore_status spend_counter(const struct exchange *x)
{
	uint32_t masks = hal_lock();
	enum rushmore_status status = why_not_live(x->session);
	struct ch_window *window = x->request.version == RM_WIRE_RUNTIME ?
					   &x->session->runtimes_window :
					   &x->session->window;

	if (CH_AUTHENTICATED && status == RUSHMORE_OK &&
	    !ch_window_accept(window, x->request.counter) && RM_DEFENDS(replay))
		status = RUSHMORE_E_REPLAY;
	if (status == RUSHMORE_OK)
		mon_counters.requests++;
	hal_unlock(masks);
	return status;
}

static enum rushmore_status authenticate(struct exchange *x)
{
	enum rushmore_status status;

	if (x->request.args_size > RM_MAX_ARGS)
		return RUSHMORE_E_BAD_REQUEST;
	status = enter(x);
	if (status != RUSHMORE_OK)
		return status;
	if (CH_AUTHENTICATED && !has_good_mac(x))
		return RUSHMORE_E_BAD_MAC;
	if ((x->request.version != RM_WIRE_VERSION &&
	     x->request.version != RM_WIRE_RUNTIME) ||
	    x->request.zero)
		return RUSHMORE_E_BAD_REQUEST;
	return spend_counter(x);
}

static void serve(struct exchange *x, struct ch_shared payload)
{
	struct rm_wire_reply *reply = &x->reply;
	struct rm_call call = {
		.service = x->request.service,
		.command = x->request.command,
		.args = x->request.args,
		.args_size = x->request.args_size,
		.payload = payload.bytes,
		.payload_size = payload.size,
		.result = reply->result,
	};

	/* The MAC does not cover what follows the arguments. */
	memset(x->request.args + call.args_size, 0,
	       RM_MAX_ARGS - call.args_size);
	memset(reply, 0, sizeof(*reply));
	reply->status = ch_handler()->call(&x->session->caller, &call);
	if (call.result_size > RM_MAX_RESULT)
		hal_panic("a service overran its result");

	reply->version = x->request.version;
	reply->result_size = call.result_size;
	reply->session = x->request.session;
	reply->counter = x->request.counter;
	if (CH_AUTHENTICATED)
		rm_siphash128(reply->mac, (const uint8_t *)x->key, RM_MAC_REPLY,
			      &reply->version,
			      RM_WIRE_REPLY_BODY(reply->result_size));
}

static void leave(struct ch_session *session)
{
	uint32_t masks = hal_lock();
	bool is_last = !--session->calls_running &&
		       session->process->state == MON_ENDED;

	hal_unlock(masks);
	if (is_last)
		ch_reap();
}

enum rushmore_status ch_request(struct ch_shared message,
				struct ch_shared payload)
{
	enum rushmore_status status = RUSHMORE_E_BAD_REQUEST;
	struct exchange x;

	x.session = NULL;
	if (message.size == sizeof(union rm_wire_message)) {
		memcpy(&x.request, message.bytes, sizeof(x.request));
		status = authenticate(&x);
	}
	if (status == RUSHMORE_OK) {
		serve(&x, payload);
		memcpy(message.bytes, &x.reply, sizeof(x.reply));
	} else {
		const uint32_t masks = hal_lock();

		hal_log_refusal(&mon_counters.requests_refused, "a request",
				status, 0);
		hal_unlock(masks);
	}
	hal_wipe(x.key, sizeof(x.key));
	if (x.session)
		leave(x.session);
	return status;
}
