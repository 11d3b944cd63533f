/* SPDX-License-Identifier: BSD-2-Clause */
/* What the gate's test programs share. Each runs the one case that is named. */
#ifndef GATE_TEST_CHECK_H
#define GATE_TEST_CHECK_H

#include <err.h>
#include <stdio.h>
#include <string.h>

#define EQUAL(found, expected)                                             \
	do {                                                               \
		long found_ = (long)(found), expected_ = (long)(expected); \
		if (found_ != expected_)                                   \
			errx(1, "line %d: %s is %ld, not %ld", __LINE__,   \
			     #found, found_, expected_);                   \
	} while (0)
#define CHECK(condition) EQUAL(!!(condition), 1)

struct test_case {
	const char *name;
	void (*run)(void);
};

static inline int run_case(const struct test_case *cases, int argc, char **argv)
{
	for (; argc == 2 && cases->name; cases++) {
		if (!strcmp(cases->name, argv[1])) {
			cases->run();
			puts("passed");
			return 0;
		}
	}
	errx(2, "name a case");
}

#endif
