/* SPDX-License-Identifier: BSD-2-Clause */
/* Under --icount a nanosecond is an instruction, in either world. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stdint.h>

#define NS_PER_S 1000000000LL
#define SAMPLES 7
#define FPS 30
#define MAX_ANIMATIONS 6

int64_t now_ns(void);
void sleep_until(int64_t ns);
/* The one least disturbed by whatever else Linux was doing. */
int64_t least(const int64_t samples[SAMPLES]);
/* One call's cost, less the loop's. The clock is coarse, hence the repeats. */
int64_t cost_of(void (*work)(void), int repeats);
/* Reports what a fixed loop costs a new process, over whole frames at FPS. */
void measure_other_work(int frames);
void report(const char *name, int64_t value);
int number(const char *text);

void mark_start(void);
void mark_stop(void);

#endif
