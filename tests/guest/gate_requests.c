// SPDX-License-Identifier: BSD-2-Clause
/* The library's channel, against the real secure world. */
#define _GNU_SOURCE
#include <abi/commands.h>
#include <gate/call.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../client-lib/channel/channel.h"
#include "../../crypto-reg-only/tests/guest/check.h"

#define THREADS 16
#define CALLS 200
#define CORES 4

static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
static const struct rushmore__request flip = { .service = service,
					       .command = RM_FLIP };
static struct rushmore__channel *channel;
static pthread_barrier_t start;
static atomic_int answered;

static void move_to(int core)
{
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET(core, &cores);
	EQUAL(sched_setaffinity(0, sizeof(cores), &cores), 0);
	EQUAL(sched_getcpu(), core);
}

static void *call_often(void *number)
{
	pthread_barrier_wait(&start);
	for (int i = 0; i < CALLS; i++) {
		if (i % 10 == 0)
			move_to(((int)(intptr_t)number + i / 10) % CORES);
		EQUAL(rushmore__channel_call(channel, &flip, NULL),
		      RUSHMORE_OK);
		answered++;
	}
	return NULL;
}

static void threads(void)
{
	pthread_t ids[THREADS];

	EQUAL(pthread_barrier_init(&start, NULL, THREADS), 0);
	for (intptr_t i = 0; i < THREADS; i++)
		EQUAL(pthread_create(&ids[i], NULL, call_often, (void *)i), 0);
	for (int i = 0; i < THREADS; i++)
		EQUAL(pthread_join(ids[i], NULL), 0);
	EQUAL(answered, THREADS * CALLS);
}

static enum rushmore_status send_counter(uint64_t counter)
{
	struct rm_wire_request message;
	struct rm_wire_reply reply;
	enum rushmore_status status;

	EQUAL(rushmore__channel_build(channel, &flip, counter, &message),
	      RUSHMORE_OK);
	status = rushmore__channel_send(channel, &message, NULL, &reply);
	return status ? status :
			rushmore__channel_check(channel, &reply, counter, NULL);
}

/* The library lets a counter fall exactly this far behind. */
static void window_edge(void)
{
	EQUAL(send_counter(1 + RM_WIRE_WINDOW), RUSHMORE_OK);
	EQUAL(send_counter(2), RUSHMORE_OK);
	EQUAL(send_counter(2), RUSHMORE_E_REPLAY);
	EQUAL(send_counter(1), RUSHMORE_E_REPLAY);
}

/* A genuine reply, re-tagged with the MAC that the gate will give anyone. */
static void reflected_reply(void)
{
	struct rm_wire_request message;
	struct rm_wire_reply reply;

	EQUAL(rushmore__channel_build(channel, &flip, 1, &message),
	      RUSHMORE_OK);
	EQUAL(rushmore__channel_send(channel, &message, NULL, &reply),
	      RUSHMORE_OK);
	EQUAL(rushmore__channel_check(channel, &reply, 1, NULL), RUSHMORE_OK);
	EQUAL(rm_gate_mac_request(reply.mac, &reply.version,
				  RM_WIRE_REPLY_BODY(reply.result_size)),
	      RM_GATE_OK);
	EQUAL(rushmore__channel_check(channel, &reply, 1, NULL),
	      RUSHMORE_E_BAD_REPLY);
}

static void child(void)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		EQUAL(rushmore__channel_call(channel, &flip, NULL),
		      RUSHMORE_E_NOT_ATTESTED);
		rushmore__channel_close(channel);
		_exit(0);
	}
	EQUAL(waitpid(pid, &status, 0), pid);
	EQUAL(status, 0);
	EQUAL(rushmore__channel_call(channel, &flip, NULL), RUSHMORE_OK);
}

int main(int argc, char **argv)
{
	static const struct test_case cases[] = {
		{ "threads", threads },
		{ "window-edge", window_edge },
		{ "reflected-reply", reflected_reply },
		{ "child", child },
		{ 0 },
	};

	EQUAL(rushmore__channel_open(&channel), RUSHMORE_OK);
	return run_case(cases, argc, argv);
}
