/* SPDX-License-Identifier: BSD-2-Clause */
/* A case is an exported function, which its program finds by name. */
#ifndef TESTS_CASE_H
#define TESTS_CASE_H

#include <err.h>

#define CHECK(condition)                                              \
	do {                                                          \
		if (!(condition))                                     \
			errx(1, "line %d: %s", __LINE__, #condition); \
	} while (0)
#define CASE(name)       \
	void name(void); \
	void name(void)

#endif
