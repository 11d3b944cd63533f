/* SPDX-License-Identifier: BSD-2-Clause */
/* What both of Darkroom's benchmarks need. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <err.h>
#include <fcntl.h>
#include <unistd.h>

#include "measure.h"

#define JOBS 3

/* The cheapest of a few jobs, each from a file to a new one. */
static inline int64_t cost_of_job(const char *input,
				  void (*job)(int source, int result))
{
	int64_t cheapest = INT64_MAX;

	for (int i = 0; i < JOBS; i++) {
		const int64_t start = now_ns();
		const int source = open(input, O_RDONLY);
		const int result =
			open("result", O_WRONLY | O_CREAT | O_EXCL, 0600);
		int64_t cost;

		if (source < 0 || result < 0)
			err(1, "%s", input);
		job(source, result);
		close(source);
		close(result);
		cost = now_ns() - start;
		cheapest = cost < cheapest ? cost : cheapest;
		unlink("result");
	}
	return cheapest;
}

#endif
