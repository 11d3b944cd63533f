// SPDX-License-Identifier: BSD-2-Clause
/* fetch-check rate|gate URL ITEM, for tests/test_service_board.py. */
#include <err.h>
#include <gate/call.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s %s", rushmore_status_name(status),
		     rushmore_service_error());
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Twice: Linux's time, the secure time left, and Linux's time again. */
static void compare_clocks(struct rushmore *rm, const char *url,
			   const char *item)
{
	struct rushmore_content *content;

	check(rushmore_fetch(rm, url, item, &content));
	for (unsigned int pause = 0; pause <= 2; pause += 2) {
		double before, left;

		sleep(pause);
		before = now();
		left = rushmore_seconds_left(content);
		printf("%f %f %f\n", before, left, now());
	}
}

static void mac(uint8_t tag[RM_MAC_SIZE])
{
	static uint8_t input[RM_GATE_MAX_LENGTH];

	if (rm_gate_call(RM_GATE_MAC_REQUEST, input, sizeof(input), tag).status)
		errx(1, "the gate refused");
}

static void stay_in_gate(double seconds)
{
	uint8_t first[RM_MAC_SIZE], again[RM_MAC_SIZE];
	double end = now() + seconds;

	mac(first);
	/* Reading the clock is a system call, so that is rare. */
	for (unsigned int turn = 0; turn % 64 || now() < end; turn++) {
		mac(again);
		if (memcmp(first, again, sizeof(first)) != 0)
			errx(1, "the gate's answer changed");
	}
}

static void expire_in_gate(struct rushmore *rm, const char *url,
			   const char *item)
{
	struct rushmore_content *content;
	struct rushmore_surface *surface;
	enum rushmore_status status = rushmore_fetch(rm, url, item, &content);

	if (!status)
		status = rushmore_show(content, NULL, &surface);
	if (!status) {
		stay_in_gate(rushmore_seconds_left(content) + 0.5);
		status = rushmore_move(surface, 0, 0);
		check(rushmore_remove(surface));
		puts(rushmore_status_name(status));
		fflush(stdout);
	}
	if (status != RUSHMORE_E_EXPIRED)
		check(status);
	rushmore_close(content);
}

int main(int argc, char **argv)
{
	struct rushmore *rm;

	if (argc != 4)
		errx(2, "usage: fetch-check rate|gate URL ITEM");
	check(rushmore_connect(&rm));
	while (!strcmp(argv[1], "gate"))
		expire_in_gate(rm, argv[2], argv[3]);
	compare_clocks(rm, argv[2], argv[3]);
	rushmore_disconnect(rm);
	return 0;
}
