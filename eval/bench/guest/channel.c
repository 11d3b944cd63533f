// SPDX-License-Identifier: BSD-2-Clause
/* What the gate and a request cost. */
#include "../../../client-lib/channel/channel.h"

#include <err.h>
#include <gate/call.h>
#include <pthread.h>
#include <string.h>

#include "../../../crypto-reg-only/tests/plain_tea.h"
#include "measure.h"

/* The service refuses it at once, so only the channel's work is left. */
#define NO_SUCH_COMMAND 0xffff
#define ARGS_SIZE 48
#define MAX_THREADS 127
#define REQUESTS_IN_ALL 2400

static struct rushmore__channel *channel;
static uint8_t in[RM_GATE_MAX_LENGTH], out[RM_GATE_MAX_LENGTH];
static size_t tea_size;
static pthread_barrier_t barrier;

static void request(void)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	static const struct rushmore__request unknown = {
		.service = service,
		.command = NO_SUCH_COMMAND,
		.args = in,
		.args_size = ARGS_SIZE
	};
	enum rushmore_status status =
		rushmore__channel_call(channel, &unknown, NULL);

	if (status != RUSHMORE_E_BAD_COMMAND)
		errx(1, "a request ended with status %d", status);
}

static void plain_tea(void)
{
	static const uint32_t key[4];

	plain_tea_encrypt(key, in, tea_size, out);
}

static void gate_tea(void)
{
	if (rm_gate_tea_encrypt(out, in, tea_size) != RM_GATE_OK)
		errx(1, "the gate did not encrypt");
}

static void *make_requests(void *count)
{
	pthread_barrier_wait(&barrier);
	for (int i = 0; i < *(int *)count; i++)
		request();
	pthread_barrier_wait(&barrier);
	return NULL;
}

static void measure_threads(int count)
{
	pthread_t threads[MAX_THREADS];
	int each = REQUESTS_IN_ALL / count;
	int64_t start;

	if (count > MAX_THREADS)
		errx(2, "at most %d threads", MAX_THREADS);
	pthread_barrier_init(&barrier, NULL, count + 1);
	for (int i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, make_requests, &each))
			errx(1, "cannot start thread %d", i);
	sleep_until(now_ns() + NS_PER_S / 10);

	start = now_ns();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	report("request", (now_ns() - start) / (each * count));
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
	enum rushmore_status status = rushmore__channel_open(&channel);

	if (status)
		errx(1, "the channel did not open: status %d", status);
	if (argc == 3 && !strcmp(argv[1], "request")) {
		report("request", cost_of(request, number(argv[2])));
	} else if (argc == 3 && !strcmp(argv[1], "threads")) {
		measure_threads(number(argv[2]));
	} else if (argc == 3 && !strcmp(argv[1], "tea")) {
		tea_size = (size_t)number(argv[2]);
		if (tea_size > sizeof(in))
			errx(2, "at most %zu bytes", sizeof(in));
		/* A run stays well inside one tick. */
		report("plain", cost_of(plain_tea, 4 * sizeof(in) / tea_size));
		report("gate", cost_of(gate_tea, 4 * sizeof(in) / tea_size));
	} else {
		errx(2, "usage: request REPEATS | threads COUNT | tea BYTES");
	}
	return 0;
}
