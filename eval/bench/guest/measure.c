// SPDX-License-Identifier: BSD-2-Clause
#include "measure.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../marks.h"

int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void sleep_until(int64_t ns)
{
	struct timespec until = { (time_t)(ns / NS_PER_S),
				  (long)(ns % NS_PER_S) };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

int64_t least(const int64_t samples[SAMPLES])
{
	int64_t found = samples[0];

	for (int i = 1; i < SAMPLES; i++)
		found = samples[i] < found ? samples[i] : found;
	return found;
}

void report(const char *name, int64_t value)
{
	printf("%s %" PRId64 "\n", name, value);
}

int number(const char *text)
{
	int value = atoi(text);

	if (value < 1)
		errx(2, "'%s' is not a positive number", text);
	return value;
}

__attribute__((target("arm"))) void mark_start(void)
{
	__asm__ volatile(".inst %c0" : : "i"(MARK_START));
}

__attribute__((target("arm"))) void mark_stop(void)
{
	__asm__ volatile(".inst %c0" : : "i"(MARK_STOP));
}
