// SPDX-License-Identifier: BSD-2-Clause
/* Ties the commands of abi/pta.h to OP-TEE. */
#include <abi/pta.h>
#include <hal/lock.h>
#include <kernel/pseudo_ta.h>
#include <string.h>
#include <trust/keys.h>

#include "channel.h"

#define NONE TEE_PARAM_TYPE_NONE
#define IN TEE_PARAM_TYPE_MEMREF_INPUT
#define OUT TEE_PARAM_TYPE_MEMREF_OUTPUT
#define INOUT TEE_PARAM_TYPE_MEMREF_INOUT
#define TYPES(second, third) \
	TEE_PARAM_TYPES(TEE_PARAM_TYPE_VALUE_INOUT, second, third, NONE)

/* A fixed table, so that opening TEE sessions cannot use up the heap. */
static struct client {
	bool is_open;
	uint32_t anonymous_session;
} clients[RM_PTA_MAX_TEE_SESSIONS];

static struct ch_shared shared(const TEE_Param *param)
{
	return (struct ch_shared){
		param->memref.buffer,
		param->memref.buffer ? param->memref.size : 0,
	};
}

static uint32_t open_anonymous(struct client *client, TEE_Param *params)
{
	enum rushmore_status status = RUSHMORE_OK;

	if (!client->anonymous_session)
		status = ch_open_anonymous(&client->anonymous_session);
	params[0].value.b = client->anonymous_session;
	return status;
}

static uint32_t request(struct client *client __unused, TEE_Param *params)
{
	return ch_request(shared(&params[1]), (struct ch_shared){ 0 });
}

static uint32_t request_with_payload(struct client *client __unused,
				     TEE_Param *params)
{
	return ch_request(shared(&params[1]), shared(&params[2]));
}

static uint32_t give(TEE_Param *param, const void *data, size_t size)
{
	struct ch_shared out = shared(param);

	param->memref.size = MIN(size, out.size);
	if (param->memref.size)
		memcpy(out.bytes, data, param->memref.size);
	return RUSHMORE_OK;
}

static uint32_t identity(struct client *client __unused, TEE_Param *params)
{
	uint8_t keys[2][HAL_KEY_SIZE];
	size_t count = MIN(shared(&params[1]).size / HAL_KEY_SIZE, 2U);

	if (!count)
		return RUSHMORE_E_BAD_REQUEST;
	if (!tr_device_public_key(keys[0]) ||
	    (count > 1 && !tr_receipt_public_key(keys[1])))
		return RUSHMORE_E_INTERNAL;
	return give(&params[1], keys, count * HAL_KEY_SIZE);
}

static uint32_t counters(struct client *client __unused, TEE_Param *params)
{
	struct rm_counters now;

	ch_read_counters(&now);
	return give(&params[1], &now, sizeof(now));
}

static uint32_t set_policy(struct client *client __unused, TEE_Param *params)
{
	if (!CH_AUTHENTICATED)
		return RUSHMORE_E_NOT_ATTESTED;
	return ch_policy_set(shared(&params[1]));
}

static uint32_t launch(struct client *client __unused, TEE_Param *params)
{
	if (!CH_AUTHENTICATED)
		return RUSHMORE_E_NOT_ATTESTED;
	return ch_launch(shared(&params[1]), shared(&params[2]),
			 params[0].value.a, &params[0].value.b);
}

static uint32_t reap(struct client *client __unused, TEE_Param *params __unused)
{
	ch_reap();
	return RUSHMORE_OK;
}

static const struct command {
	uint32_t number, types;
	uint32_t (*run)(struct client *client, TEE_Param *params);
} commands[] = {
	{ RM_PTA_REQUEST, TYPES(INOUT, IN), request_with_payload },
	{ RM_PTA_REQUEST, TYPES(INOUT, NONE), request },
	{ RM_PTA_OPEN_ANONYMOUS, TYPES(NONE, NONE), open_anonymous },
	{ RM_PTA_IDENTITY, TYPES(OUT, NONE), identity },
	{ RM_PTA_COUNTERS, TYPES(OUT, NONE), counters },
	{ RM_PTA_SET_POLICY, TYPES(IN, NONE), set_policy },
	{ RM_PTA_LAUNCH, TYPES(IN, IN), launch },
	{ RM_PTA_REAP, TYPES(NONE, NONE), reap },
};

static TEE_Result invoke(void *client, uint32_t number, uint32_t types,
			 TEE_Param params[TEE_NUM_PARAMS])
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (commands[i].number == number &&
		    commands[i].types == types) {
			params[0].value.a = commands[i].run(client, params);
			return TEE_SUCCESS;
		}
	}
	return TEE_ERROR_BAD_PARAMETERS;
}

static TEE_Result open_client(uint32_t types __unused,
			      TEE_Param params[TEE_NUM_PARAMS] __unused,
			      void **context)
{
	TEE_Result result = TEE_ERROR_BUSY;
	uint32_t masks = hal_lock();

	for (size_t i = 0; i < ARRAY_SIZE(clients) && result; i++) {
		if (clients[i].is_open)
			continue;
		clients[i] = (struct client){ .is_open = true };
		*context = &clients[i];
		result = TEE_SUCCESS;
	}
	hal_unlock(masks);
	return result;
}

static void close_client(void *context)
{
	struct client *client = context;
	uint32_t masks;

	if (client->anonymous_session)
		ch_close_anonymous(client->anonymous_session);
	masks = hal_lock();
	client->is_open = false;
	hal_unlock(masks);
}

#define UUID(low, middle, high, ...) \
	{                            \
		low, middle, high,   \
		{                    \
			__VA_ARGS__  \
		}                    \
	}

pseudo_ta_register(.uuid = RM_PTA_UUID_FIELDS(UUID), .name = "rushmore",
		   .flags = PTA_DEFAULT_FLAGS | TA_FLAG_CONCURRENT,
		   .open_session_entry_point = open_client,
		   .close_session_entry_point = close_client,
		   .invoke_command_entry_point = invoke);
