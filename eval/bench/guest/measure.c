// SPDX-License-Identifier: BSD-2-Clause
#include "measure.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../marks.h"

#define TURNS_IN_A_STEP 1000
#define STEPS_IN_THE_WORK 1000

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

static void nothing(void)
{
	__asm__ volatile("");
}

__attribute__((noipa)) static int64_t least_run(void (*work)(void), int repeats)
{
	int64_t samples[SAMPLES];

	for (int sample = 0; sample < SAMPLES; sample++) {
		int64_t start = now_ns();

		for (int i = 0; i < repeats; i++)
			work();
		samples[sample] = now_ns() - start;
	}
	return least(samples);
}

int64_t cost_of(void (*work)(void), int repeats)
{
	int64_t total = least_run(work, repeats) - least_run(nothing, repeats);

	return (total + repeats / 2) / repeats;
}

static void work_for(int64_t duration)
{
	int64_t start = now_ns(), elapsed, steps = 0;

	do {
		for (int i = 0; i < TURNS_IN_A_STEP; i++)
			__asm__ volatile(".rept 98\n\tnop\n\t.endr");
		steps++;
		elapsed = now_ns() - start;
	} while (elapsed < duration);
	report("work", elapsed * STEPS_IN_THE_WORK / steps);
}

void measure_other_work(int frames)
{
	pid_t child;
	int status;

	fflush(stdout);
	child = fork();
	if (!child) {
		work_for(frames * NS_PER_S / FPS);
		_exit(fflush(stdout));
	}
	if (waitpid(child, &status, 0) != child || status)
		errx(1, "the other work failed");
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
