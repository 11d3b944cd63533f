// SPDX-License-Identifier: BSD-2-Clause
#include "session.h"

#include <abi/wire.h>
#include <errno.h>
#include <gate/call.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t window_moved = PTHREAD_COND_INITIALIZER;
static struct rushmore__session current;
static uint64_t last_counter;
/* Oldest first. */
static TAILQ_HEAD(, rushmore__ticket) in_flight =
	TAILQ_HEAD_INITIALIZER(in_flight);
/* An anonymous session lasts as long as this device is open. */
static int anonymous_device;

static unsigned int forks;
static int watch_error;

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

/* An attested parent's child stays RUSHMORE__SESSION_ATTESTED: it cannot fall back. */
static void after_fork_in_child(void)
{
	if (current.kind == RUSHMORE__SESSION_ANONYMOUS) {
		/* Or the parent's pixels would outlive the parent. */
		rushmore__transport_close(anonymous_device);
		current.kind = RUSHMORE__SESSION_NONE;
	}
	forks++;
	TAILQ_INIT(&in_flight);
	pthread_cond_init(&window_moved, NULL);
	pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
	watch_error = pthread_atfork(before_fork, after_fork_in_parent,
				     after_fork_in_child);
}

enum rushmore_status rushmore__session_watch_forks(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks);
	return watch_error ? RUSHMORE_E_NO_MEMORY : RUSHMORE_OK;
}

unsigned int rushmore__session_forks(void)
{
	return forks;
}

static enum rushmore_status ask_for_anonymous(int device, uint32_t *id)
{
	struct rushmore__invoke invoke = { .command = RM_PTA_OPEN_ANONYMOUS };
	uint32_t tee_session;
	enum rushmore_status status =
		rushmore__transport_open_session(device, &tee_session);

	if (!status)
		status = rushmore__transport_invoke(device, tee_session,
						    &invoke);
	if (status)
		return status;
	if (invoke.status == RUSHMORE_E_TOO_MANY_APPS)
		return RUSHMORE_E_TOO_MANY_APPS;
	if (invoke.status)
		return rushmore__session_reason();
	*id = invoke.value;
	return RUSHMORE_OK;
}

static enum rushmore_status open_anonymous_locked(void)
{
	enum rushmore_status status =
		rushmore__transport_open(&anonymous_device);

	if (status)
		return status;
	status = ask_for_anonymous(anonymous_device, &current.id);
	if (status)
		rushmore__transport_close(anonymous_device);
	else
		current.kind = RUSHMORE__SESSION_ANONYMOUS;
	return status;
}

static enum rushmore_status join_locked(void)
{
	int answer;

	if (current.kind == RUSHMORE__SESSION_ANONYMOUS)
		return RUSHMORE_OK;
	answer = rm_gate_session(&current.id);
	if (answer == RM_GATE_OK) {
		current.kind = RUSHMORE__SESSION_ATTESTED;
		return RUSHMORE_OK;
	}
	if (answer != -ENOSYS || current.kind == RUSHMORE__SESSION_ATTESTED)
		return rushmore__session_reason();
	return open_anonymous_locked();
}

enum rushmore_status rushmore__session_join(struct rushmore__session *session)
{
	enum rushmore_status status;

	pthread_mutex_lock(&lock);
	status = join_locked();
	*session = current;
	pthread_mutex_unlock(&lock);
	return status;
}

static bool window_is_full_locked(void)
{
	const struct rushmore__ticket *oldest = TAILQ_FIRST(&in_flight);

	return oldest && last_counter + 1 - oldest->counter >= RM_WIRE_WINDOW;
}

enum rushmore_status
rushmore__session_take_counter(struct rushmore__ticket *ticket)
{
	enum rushmore_status status = RUSHMORE_E_COUNTER_SPENT;

	pthread_mutex_lock(&lock);
	while (window_is_full_locked())
		pthread_cond_wait(&window_moved, &lock);
	if (last_counter < RM_WIRE_LAST_COUNTER) {
		ticket->counter = ++last_counter;
		TAILQ_INSERT_TAIL(&in_flight, ticket, link);
		status = RUSHMORE_OK;
	}
	pthread_mutex_unlock(&lock);
	return status;
}

void rushmore__session_return_counter(struct rushmore__ticket *ticket)
{
	pthread_mutex_lock(&lock);
	if (ticket == TAILQ_FIRST(&in_flight) && window_is_full_locked())
		pthread_cond_broadcast(&window_moved);
	TAILQ_REMOVE(&in_flight, ticket, link);
	pthread_mutex_unlock(&lock);
}
