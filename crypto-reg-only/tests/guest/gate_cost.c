// SPDX-License-Identifier: BSD-2-Clause
/*
 * Prints what the gate and a request cost, as the least of many runs. Under
 * `board/run --icount` a nanosecond is one instruction.
 */
#include <gate/call.h>
#include <limits.h>
#include <time.h>

#include "../../../client-lib/src/channel.h"
#include "../plain_tea.h"
#include "check.h"

#define RUNS 20
/* The board's clock ticks only every few hundred nanoseconds. */
#define CALLS_IN_A_RUN 20
#define NO_SUCH_COMMAND 0xffff

static struct rm_channel *channel;
static uint8_t in[1024], out[1024];

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static long long least_time(void (*work)(void))
{
	long long least = LLONG_MAX;

	for (int run = 0; run < RUNS; run++) {
		long long start = now(), time;

		for (int call = 0; call < CALLS_IN_A_RUN; call++)
			work();
		time = now() - start;
		least = time < least ? time : least;
	}
	return least;
}

static void nothing(void)
{
	__asm__ volatile("");
}

static void report(const char *name, void (*work)(void))
{
	printf("%s %lld\n", name,
	       (least_time(work) - least_time(nothing)) / CALLS_IN_A_RUN);
}

static void request(void)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	static const struct rm_request unknown = { .service = service,
						   .command = NO_SUCH_COMMAND,
						   .args = in,
						   .args_size = 48 };

	EQUAL(rm_channel_call(channel, &unknown, NULL), RUSHMORE_E_BAD_COMMAND);
}

static void plain_tea(void)
{
	static const uint32_t key[4];

	plain_tea_encrypt(key, in, sizeof(in), out);
}

static void gate_tea(void)
{
	EQUAL(rm_gate_tea_encrypt(out, in, sizeof(in)), RM_GATE_OK);
}

static void gate_refusal(void)
{
	EQUAL(rm_gate_tea_encrypt(out, in, SIZE_MAX), RM_GATE_REFUSED);
}

int main(void)
{
	EQUAL(rm_channel_open(&channel), RUSHMORE_OK);
	report("request", request);
	report("plain-tea", plain_tea);
	if (rm_channel_is_attested(channel)) {
		report("gate-tea", gate_tea);
		report("gate-refusal", gate_refusal);
	}
	return 0;
}
