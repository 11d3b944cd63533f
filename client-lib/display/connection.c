// SPDX-License-Identifier: BSD-2-Clause
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"
#include "player.h"

_Static_assert(RUSHMORE_MAX_ARGS == RM_MAX_ARGS, "one limit");
_Static_assert(RUSHMORE_MAX_RESULT == RM_MAX_RESULT, "one limit");
_Static_assert(RUSHMORE_PANEL_WIDTH == RM_PANEL_WIDTH, "one panel");
_Static_assert(RUSHMORE_PANEL_HEIGHT == RM_PANEL_HEIGHT, "one panel");

static const uint8_t default_service[] = RM_DEFAULT_SERVICE_UUID;

void rushmore__enter(struct rushmore *rm)
{
	rm->waiting++;
	pthread_mutex_lock(&rm->lock);
	rm->waiting--;
}

void rushmore__leave(struct rushmore *rm)
{
	pthread_cond_signal(&rm->changed);
	pthread_mutex_unlock(&rm->lock);
}

enum rushmore_status rushmore__exchange(struct rushmore *rm,
					enum rm_command command,
					const void *args, size_t args_size,
					const struct rushmore__payload *payload,
					void *result, size_t result_size)
{
	struct rushmore__request request = { .service = default_service,
					     .command = command,
					     .args = args,
					     .args_size = args_size };
	struct rushmore__result reply;
	int saved_errno = errno;
	enum rushmore_status status;

	if (payload)
		request.payload = *payload;
	status = rushmore__channel_call(rm->channel, &request,
					result ? &reply : NULL);
	/* Clearing up after RUSHMORE_E_FILE must not lose its cause. */
	errno = saved_errno;
	if (status || !result)
		return status;
	if (reply.size != result_size)
		return RUSHMORE_E_BAD_REPLY;
	memcpy(result, reply.data, result_size);
	return RUSHMORE_OK;
}

static unsigned int usable_cores(void)
{
	cpu_set_t set;
	int count =
		sched_getaffinity(0, sizeof(set), &set) ? 1 : CPU_COUNT(&set);

	return count < RUSHMORE__MAX_CORES ? (unsigned int)count :
					     RUSHMORE__MAX_CORES;
}

enum rushmore_status rushmore_connect(struct rushmore **rm)
{
	struct rushmore *made = calloc(1, sizeof(*made));
	enum rushmore_status status =
		made ? rushmore__channel_open(&made->channel) :
		       RUSHMORE_E_NO_MEMORY;
	pthread_condattr_t attributes;

	*rm = NULL;
	if (status) {
		free(made);
		return status;
	}
	pthread_mutex_init(&made->lock, NULL);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&made->changed, &attributes);
	pthread_condattr_destroy(&attributes);
	made->cores = usable_cores();
	*rm = made;
	return RUSHMORE_OK;
}

void rushmore_disconnect(struct rushmore *rm)
{
	if (!rm)
		return;
	rushmore__stop_player(rm);
	while (rm->surfaces)
		rushmore_remove(rm->surfaces);
	while (rm->contents)
		rushmore_close(rm->contents);
	if (rm->on_disconnect)
		rm->on_disconnect(rm);
	rushmore__channel_close(rm->channel);
	pthread_cond_destroy(&rm->changed);
	pthread_mutex_destroy(&rm->lock);
	free(rm);
}

bool rushmore_is_attested(const struct rushmore *rm)
{
	return rushmore__channel_is_attested(rm->channel);
}

enum rushmore_status rushmore_sync(struct rushmore *rm)
{
	return rushmore__command(rm, RM_SYNC, NULL, 0, NULL);
}

enum rushmore_status rushmore_set_cores(struct rushmore *rm, unsigned int cores)
{
	if (cores < 1 || cores > RUSHMORE__MAX_CORES)
		return RUSHMORE_E_BAD_ARGUMENT;
	rushmore__enter(rm);
	rm->cores = cores;
	rushmore__leave(rm);
	return RUSHMORE_OK;
}

enum rushmore_status
rushmore__call_in_turn(struct rushmore *rm,
		       const struct rushmore__request *request,
		       struct rushmore__result *result)
{
	enum rushmore_status status;

	while ((status =
			rushmore__channel_call(rm->channel, request, result)) ==
	       RUSHMORE_E_MODULE_BUSY)
		usleep(1000);
	return status;
}

enum rushmore_status rushmore_invoke(struct rushmore *rm,
				     struct rushmore_call *call)
{
	struct rushmore__request request = { .service = call->service,
					     .command = call->command,
					     .args = call->args,
					     .args_size = call->args_size };
	struct rushmore__buffer shared = { 0 };
	struct rushmore__result result = { 0 };
	enum rushmore_status status;

	call->result_size = 0;
	if (call->args_size > RUSHMORE_MAX_ARGS)
		return RUSHMORE_E_BAD_ARGUMENT;
	if (call->payload_size) {
		status = rushmore__channel_alloc(rm->channel,
						 call->payload_size, &shared);
		if (status)
			return status;
		memcpy(shared.data, call->payload, call->payload_size);
		request.payload =
			(struct rushmore__payload){ &shared, 0,
						    call->payload_size };
	}
	status = rushmore__call_in_turn(rm, &request, &result);
	rushmore__channel_free(&shared);
	memcpy(call->result, result.data, result.size);
	call->result_size = result.size;
	return status;
}
