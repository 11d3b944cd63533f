/* SPDX-License-Identifier: BSD-2-Clause */
/* A dynamically linked app whose arguments are steps, each with its own words. */
#ifndef FILES_STEPS_H
#define FILES_STEPS_H

#include <stdint.h>

#include "../cases.h"

/* The step's next word. */
const char *word(void);
uint64_t number(void);
/* Prints what a call returned, or the name of its error. */
long show(long result);
/* Prints their size and their CRC-32, as zlib has it. */
void show_bytes(const void *bytes, size_t size);

/* Each ends with an empty case. */
extern const struct test_case library_steps[], reading_steps[], leaking_steps[],
	temporary_steps[], device_steps[];

#endif
