// SPDX-License-Identifier: BSD-2-Clause
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

#define THREAD_STACK_SIZE 0x20000

_Static_assert(RUSHMORE_MAX_ARGS == RM_MAX_ARGS, "one limit");
_Static_assert(RUSHMORE_MAX_RESULT == RM_MAX_RESULT, "one limit");
_Static_assert(RUSHMORE_PANEL_WIDTH == RM_PANEL_WIDTH, "one panel");
_Static_assert(RUSHMORE_PANEL_HEIGHT == RM_PANEL_HEIGHT, "one panel");

static const uint8_t default_service[] = RM_DEFAULT_SERVICE_UUID;

void rm_enter(struct rushmore *rm)
{
	rm->waiting++;
	pthread_mutex_lock(&rm->lock);
	rm->waiting--;
}

void rm_leave(struct rushmore *rm)
{
	pthread_cond_signal(&rm->changed);
	pthread_mutex_unlock(&rm->lock);
}

enum rushmore_status rm_command(struct rushmore *rm, enum rm_command command,
				const void *args, size_t args_size,
				const struct rm_payload *payload)
{
	struct rm_request request = { .service = default_service,
				      .command = command,
				      .args = args,
				      .args_size = args_size };
	int saved_errno = errno;
	enum rushmore_status status;

	if (payload)
		request.payload = *payload;
	status = rm_channel_call(rm->channel, &request, NULL);
	/* Clearing up after RUSHMORE_E_FILE must not lose its cause. */
	errno = saved_errno;
	return status;
}

enum rushmore_status rm_query(struct rushmore *rm, enum rm_command command,
			      const void *args, size_t args_size, void *result,
			      size_t result_size)
{
	const struct rm_request request = { .service = default_service,
					    .command = command,
					    .args = args,
					    .args_size = args_size };
	struct rm_result reply = { 0 };
	enum rushmore_status status =
		rm_channel_call(rm->channel, &request, &reply);

	if (!status && reply.size != result_size)
		status = RUSHMORE_E_BAD_REPLY;
	if (!status)
		memcpy(result, reply.data, result_size);
	return status;
}

/* The app's signals must go to the app's own threads. */
bool rm_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	int error;

	if (pthread_attr_init(&attributes))
		return false;
	pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(thread, &attributes, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return !error;
}

static unsigned int usable_cores(void)
{
	cpu_set_t set;
	int count =
		sched_getaffinity(0, sizeof(set), &set) ? 1 : CPU_COUNT(&set);

	return count < RM_MAX_CORES ? (unsigned int)count : RM_MAX_CORES;
}

enum rushmore_status rushmore_connect(struct rushmore **rm)
{
	struct rushmore *made = calloc(1, sizeof(*made));
	enum rushmore_status status =
		made ? rm_channel_open(&made->channel) : RUSHMORE_E_NO_MEMORY;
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
	rm_stop_player(rm);
	while (rm->surfaces)
		rushmore_remove(rm->surfaces);
	while (rm->contents)
		rushmore_close(rm->contents);
	rm_await_last_receipts(rm);
	rm_channel_close(rm->channel);
	pthread_cond_destroy(&rm->changed);
	pthread_mutex_destroy(&rm->lock);
	free(rm);
}

bool rushmore_is_attested(const struct rushmore *rm)
{
	return rm_channel_is_attested(rm->channel);
}

enum rushmore_status rushmore_sync(struct rushmore *rm)
{
	return rm_command(rm, RM_SYNC, NULL, 0, NULL);
}

enum rushmore_status rushmore_set_cores(struct rushmore *rm, unsigned int cores)
{
	if (cores < 1 || cores > RM_MAX_CORES)
		return RUSHMORE_E_BAD_ARGUMENT;
	rm_enter(rm);
	rm->cores = cores;
	rm_leave(rm);
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_invoke(struct rushmore *rm,
				     struct rushmore_call *call)
{
	struct rm_request request = { .service = call->service,
				      .command = call->command,
				      .args = call->args,
				      .args_size = call->args_size };
	struct rm_buffer shared = { 0 };
	struct rm_result result = { 0 };
	enum rushmore_status status;

	call->result_size = 0;
	if (call->args_size > RUSHMORE_MAX_ARGS)
		return RUSHMORE_E_BAD_ARGUMENT;
	if (call->payload_size) {
		status = rm_channel_alloc(rm->channel, call->payload_size,
					  &shared);
		if (status)
			return status;
		memcpy(shared.data, call->payload, call->payload_size);
		request.payload =
			(struct rm_payload){ &shared, 0, call->payload_size };
	}
	status = rm_channel_call(rm->channel, &request, &result);
	rm_channel_free(&shared);
	memcpy(call->result, result.data, result.size);
	call->result_size = result.size;
	return status;
}
