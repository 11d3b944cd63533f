// SPDX-License-Identifier: BSD-2-Clause
/* Runs the one case that it is named, since a process has one session. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Included, so that a case can start near the last counter. */
#include "../channel/session.c"
#include "case.h"
#include "channel_mock.h"

#define THREADS 24
#define CALLS 200

static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
static const struct rushmore__request hello = { .service = service,
						.args = "hello",
						.args_size = 5 };

static struct rushmore__channel *open_channel(void)
{
	struct rushmore__channel *channel;

	CHECK(!rushmore__channel_open(&channel));
	return channel;
}

static enum rushmore_status open_status(void)
{
	struct rushmore__channel *channel;
	enum rushmore_status status = rushmore__channel_open(&channel);

	CHECK(!status != !channel);
	rushmore__channel_close(channel);
	return status;
}

static enum rushmore_status greet(struct rushmore__channel *channel)
{
	struct rushmore__result result = { .size = 1 };
	enum rushmore_status status =
		rushmore__channel_call(channel, &hello, &result);

	CHECK(result.size == (status ? 0 : 5));
	CHECK(!memcmp(result.data, "hello", result.size));
	return status;
}

static void use_unauthenticated_firmware(void)
{
	mock.attested = false;
	mock.unauthenticated_firmware = true;
}

CASE(call_carries_arguments_payload_and_status)
{
	struct rushmore__channel *channel = open_channel();
	struct rushmore__request request = hello;
	struct rushmore__buffer buffer;
	struct rushmore__result result;

	CHECK(rushmore__channel_is_attested(channel));
	CHECK(!rushmore__channel_alloc(channel, 8, &buffer));
	memcpy(buffer.data, "..world.", 8);
	request.payload = (struct rushmore__payload){ &buffer, 2, 5 };
	request.command = RUSHMORE_E_NO_SERVICE;
	CHECK(rushmore__channel_call(channel, &request, &result) ==
	      RUSHMORE_E_NO_SERVICE);
	CHECK(result.size == 10 && !memcmp(result.data, "helloworld", 10));
	rushmore__channel_free(&buffer);
	rushmore__channel_close(channel);
	CHECK(!mock.buffers && !mock.devices);
}

CASE(sizes_are_checked_before_sending)
{
	static const uint8_t args[RM_MAX_ARGS];
	struct rushmore__channel *channel = open_channel();
	struct rushmore__buffer buffer;
	const struct rushmore__request bad[] = {
		{ service, 0, args, RM_MAX_ARGS + 1, { 0 } },
		{ service, 0, NULL, 0, { NULL, 0, 1 } },
		{ service, 0, NULL, 0, { &buffer, 1, 8 } },
		{ service, 0, NULL, 0, { &buffer, SIZE_MAX, 2 } },
	};
	const struct rushmore__request longest = {
		service, 0, args, RM_MAX_ARGS, { 0 }
	};

	CHECK(!rushmore__channel_alloc(channel, 8, &buffer));
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++)
		CHECK(rushmore__channel_call(channel, &bad[i], NULL) ==
		      RUSHMORE_E_BAD_REQUEST);
	CHECK(!mock.accepted);
	CHECK(!rushmore__channel_call(channel, &longest, NULL));
}

CASE(channels_share_one_counter)
{
	struct rushmore__channel *first = open_channel(),
				 *second = open_channel();

	CHECK(!greet(first) && !greet(second));
	rushmore__channel_close(first);
	rushmore__channel_close(second);
	CHECK(!greet(open_channel()));
}

CASE(steps_can_forge_and_replay)
{
	struct rushmore__channel *channel = open_channel();
	struct rm_wire_request message;
	struct rm_wire_reply reply;

	CHECK(!rushmore__channel_build(channel, &hello, 7, &message));
	message.args[0] ^= 1;
	CHECK(rushmore__channel_send(channel, &message, NULL, &reply) ==
	      RUSHMORE_E_BAD_MAC);
	message.args[0] ^= 1;
	CHECK(!rushmore__channel_send(channel, &message, NULL, &reply));
	CHECK(!rushmore__channel_check(channel, &reply, 7, NULL));
	CHECK(rushmore__channel_check(channel, &reply, 8, NULL) ==
	      RUSHMORE_E_BAD_REPLY);
	CHECK(rushmore__channel_send(channel, &message, NULL, &reply) ==
	      RUSHMORE_E_REPLAY);
}

static size_t bit_to_flip;

static void flip_bit(struct rm_wire_reply *reply, uint32_t *status)
{
	((uint8_t *)reply)[bit_to_flip / 8] ^= 1U << bit_to_flip % 8;
}

CASE(any_changed_bit_of_a_reply_is_refused)
{
	struct rushmore__channel *channel = open_channel();

	mock.after_request = flip_bit;
	for (; bit_to_flip < 8 * (RM_MAC_SIZE + RM_WIRE_REPLY_BODY(5));
	     bit_to_flip++)
		CHECK(greet(channel) == RUSHMORE_E_BAD_REPLY);
}

static void repeat_first_reply(struct rm_wire_reply *reply, uint32_t *status)
{
	static struct rm_wire_reply first;

	if (!first.counter)
		first = *reply;
	*reply = first;
}

CASE(an_old_reply_is_refused)
{
	struct rushmore__channel *channel = open_channel();

	mock.after_request = repeat_first_reply;
	CHECK(!greet(channel));
	CHECK(greet(channel) == RUSHMORE_E_BAD_REPLY);
}

static uint32_t forged_status;

static void forge_status(struct rm_wire_reply *reply, uint32_t *status)
{
	memset(reply->mac, 0, RM_MAC_SIZE);
	*status = forged_status;
}

CASE(the_kernel_cannot_speak_for_a_service)
{
	struct rushmore__channel *channel = open_channel();

	mock.after_request = forge_status;
	CHECK(greet(channel) == RUSHMORE_E_BAD_REPLY);
	forged_status = RUSHMORE_E_NO_SERVICE;
	CHECK(greet(channel) == RUSHMORE_E_BAD_REPLY);
	forged_status = RUSHMORE_E_REVOKED;
	CHECK(greet(channel) == RUSHMORE_E_REVOKED);
}

CASE(a_refused_open_gives_the_reason)
{
	mock.attested = false;
	CHECK(open_status() == RUSHMORE_E_NOT_ATTESTED);
	mock.reason = RUSHMORE_E_UNSIGNED;
	CHECK(open_status() == RUSHMORE_E_UNSIGNED);
	mock.reason = RUSHMORE_E_NO_SERVICE;
	CHECK(open_status() == RUSHMORE_E_NOT_ATTESTED);
	CHECK(!mock.devices);
}

CASE(an_attested_process_never_falls_back)
{
	struct rushmore__channel *channel = open_channel();

	use_unauthenticated_firmware();
	mock.reason = RUSHMORE_E_CODE_CHANGED;
	CHECK(greet(channel) == RUSHMORE_E_CODE_CHANGED);
	CHECK(open_status() == RUSHMORE_E_CODE_CHANGED);
	CHECK(!mock.accepted && !mock.anonymous_sessions);
}

static void lose_attestation(struct rm_wire_reply *reply, uint32_t *status)
{
	mock.attested = false;
	mock.reason = RUSHMORE_E_CONTEXT_CHANGED;
}

CASE(a_reply_is_not_accepted_without_the_gate)
{
	mock.after_request = lose_attestation;
	CHECK(greet(open_channel()) == RUSHMORE_E_CONTEXT_CHANGED);
}

CASE(an_anonymous_process_has_one_session)
{
	struct rushmore__channel *channel;

	use_unauthenticated_firmware();
	channel = open_channel();
	CHECK(!rushmore__channel_is_attested(channel) && !greet(channel));
	rushmore__channel_close(channel);
	CHECK(!greet(open_channel()) && mock.anonymous_sessions == 1);
}

static bool fails_to_open_at(int step)
{
	mock.failing_step = step;
	return open_status() != RUSHMORE_OK;
}

CASE(a_failed_open_leaks_nothing)
{
	int step = 1;

	use_unauthenticated_firmware();
	for (; fails_to_open_at(step); step++)
		CHECK(!mock.buffers && mock.devices == mock.anonymous_sessions);
	CHECK(step == 5);
	mock.failing_step = 2;
	CHECK(open_status() == RUSHMORE_E_TOO_MANY_APPS);
	mock.failing_step = 3;
	CHECK(open_status() == RUSHMORE_E_NO_SHARED_MEMORY);
	CHECK(!mock.buffers && mock.devices == 1);
}

CASE(a_plain_channel_serves_tools_only)
{
	struct rushmore__channel *channel;
	uint8_t identity[64], part[4], policy = RUSHMORE_E_STALE_POLICY;
	size_t size = sizeof(identity);

	mock.attested = false;
	CHECK(!rushmore__channel_open_plain(&channel));
	CHECK(!rushmore__channel_invoke(channel, RM_PTA_IDENTITY, identity,
					&size));
	CHECK(size == 32 && !memcmp(identity, MOCK_IDENTITY, size));
	size = sizeof(part);
	CHECK(!rushmore__channel_invoke(channel, RM_PTA_IDENTITY, part, &size));
	CHECK(size == sizeof(part));
	size = 1;
	CHECK(rushmore__channel_invoke(channel, RM_PTA_SET_POLICY, &policy,
				       &size) == RUSHMORE_E_STALE_POLICY);
	CHECK(greet(channel) == RUSHMORE_E_NOT_ATTESTED);
}

CASE(the_counter_never_wraps)
{
	struct rushmore__channel *channel = open_channel();

	last_counter = RM_WIRE_LAST_COUNTER - 1;
	CHECK(!greet(channel));
	for (int i = 0; i < 3; i++)
		CHECK(greet(channel) == RUSHMORE_E_COUNTER_SPENT);
}

static void *call_often(void *channel)
{
	for (uintptr_t i = 0; i < CALLS; i++) {
		uintptr_t args[] = { (uintptr_t)&i, i };
		struct rushmore__request request = {
			service, 0, args, sizeof(args), { 0 }
		};
		struct rushmore__result result;

		CHECK(!rushmore__channel_call(channel, &request, &result));
		CHECK(!memcmp(result.data, args, sizeof(args)));
	}
	return NULL;
}

static void call_from_threads(struct rushmore__channel *first,
			      struct rushmore__channel *second)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		CHECK(!pthread_create(&threads[i], NULL, call_often,
				      i % 2 ? first : second));
	for (int i = 0; i < THREADS; i++)
		CHECK(!pthread_join(threads[i], NULL));
	CHECK(mock.accepted == THREADS * CALLS);
}

/* Holds the first request until the rest fill the window, and a while more. */
static void stall_first(const struct rm_wire_request *request)
{
	if (request->counter != 1)
		return;
	while (mock.accepted < RM_WIRE_WINDOW - 1)
		usleep(1000);
	usleep(50000);
	CHECK(mock.accepted == RM_WIRE_WINDOW - 1);
}

CASE(a_stalled_request_stays_in_the_window)
{
	mock.before_request = stall_first;
	call_from_threads(open_channel(), open_channel());
}

static void wait_for_every_lane(const struct rm_wire_request *request)
{
	static atomic_int arrived;

	arrived++;
	while (arrived < RUSHMORE__CHANNEL_LANES)
		usleep(1000);
}

CASE(sixteen_calls_run_at_once)
{
	struct rushmore__channel *channel = open_channel();

	mock.before_request = wait_for_every_lane;
	call_from_threads(channel, channel);
	CHECK(mock.tee_sessions == 16);
}

static void dawdle(const struct rm_wire_request *request)
{
	if (request->counter % 64 == 1)
		usleep(1000);
}

CASE(threads_wait_when_tee_sessions_run_out)
{
	struct rushmore__channel *channel = open_channel();

	mock.max_tee_sessions = 2;
	mock.before_request = dawdle;
	call_from_threads(channel, channel);
}

static void cancel_self(const struct rm_wire_request *request)
{
	pthread_cancel(pthread_self());
	pthread_testcancel();
}

static void *greet_once(void *channel)
{
	CHECK(!greet(channel));
	return channel;
}

CASE(a_call_is_no_cancellation_point)
{
	struct rushmore__channel *channel = open_channel();
	pthread_t thread;
	void *returned;

	mock.before_request = cancel_self;
	CHECK(!pthread_create(&thread, NULL, greet_once, channel));
	CHECK(!pthread_join(thread, &returned) && returned == channel);
}

static void in_child(void (*body)(struct rushmore__channel *),
		     struct rushmore__channel *channel)
{
	pid_t child = fork();
	int status;

	if (!child) {
		body(channel);
		_exit(0);
	}
	CHECK(waitpid(child, &status, 0) == child && !status);
}

static void expect_no_session(struct rushmore__channel *inherited)
{
	struct rushmore__buffer buffer;

	use_unauthenticated_firmware();
	CHECK(greet(inherited) == RUSHMORE_E_NOT_ATTESTED);
	CHECK(rushmore__channel_alloc(inherited, 8, &buffer) ==
	      RUSHMORE_E_NOT_ATTESTED);
	CHECK(open_status() == RUSHMORE_E_NOT_ATTESTED);
	rushmore__channel_close(inherited);
}

CASE(an_attested_parents_child_has_no_session)
{
	struct rushmore__channel *channel = open_channel();
	static struct rushmore__ticket full_window[RM_WIRE_WINDOW];

	for (size_t i = 0; i < RM_WIRE_WINDOW; i++)
		CHECK(!rushmore__session_take_counter(&full_window[i]));
	in_child(expect_no_session, channel);
	rushmore__session_return_counter(&full_window[0]);
	CHECK(!greet(channel));
}

static void expect_own_session(struct rushmore__channel *inherited)
{
	CHECK(greet(inherited) == RUSHMORE_E_NOT_ATTESTED);
	rushmore__channel_close(inherited);
	CHECK(!mock.devices);
	CHECK(!greet(open_channel()) && mock.anonymous_sessions == 2);
}

CASE(an_anonymous_parents_child_gets_its_own_session)
{
	struct rushmore__channel *channel;

	use_unauthenticated_firmware();
	channel = open_channel();
	in_child(expect_own_session, channel);
	CHECK(!greet(channel));
}

int main(int argc, char **argv)
{
	void (*run)(void) = argc == 2 ? dlsym(RTLD_DEFAULT, argv[1]) : NULL;

	if (!run)
		errx(2, "name a case");
	run();
	/* The cases count what they leak, and leave their channels open. */
	_exit(0);
}
