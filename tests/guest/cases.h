/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest program that is a list of named cases. */
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096U
#define CHECK(condition) \
	((condition) ? (void)0 : err(1, "line %d: %s", __LINE__, #condition))

struct test_case {
	const char *name;
	void (*run)(void);
};

static inline int status_of(pid_t child)
{
	int status;

	CHECK(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

/* The list ends with an empty case. With no name, this prints the names. */
static inline void run_case(const struct test_case *cases, const char *name)
{
	for (; cases->name; cases++) {
		if (!name) {
			puts(cases->name);
		} else if (!strcmp(name, cases->name)) {
			cases->run();
			return;
		}
	}
	if (name)
		errx(2, "no case is named %s", name);
}

#endif
