/* SPDX-License-Identifier: BSD-2-Clause */
/* For cases that map memory, write code into it, and run that. */
#ifndef TESTS_MEMORY_CASES_H
#define TESTS_MEMORY_CASES_H

#include <stdint.h>
#include <sys/mman.h>

#include "cases.h"

#define RW (PROT_READ | PROT_WRITE)
#define RX (PROT_READ | PROT_EXEC)
#define RWX (RW | PROT_EXEC)
#define BX_LR 0xe12fff1eU

static inline uint32_t *map(size_t size, int protection, int file)
{
	int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE :
			       MAP_SHARED;
	void *memory = mmap(NULL, size, protection, flags, file, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}

/* movw r0, #number; bx lr */
static inline void write_function(uint32_t *code, uint32_t number)
{
	code[0] = 0xe3000000 | (number & 0xf000) << 4 | (number & 0xfff);
	code[1] = BX_LR;
}

static inline uint32_t call(const uint32_t *code)
{
	return ((uint32_t(*)(void))code)();
}

static inline int status_in_child(void (*body)(void))
{
	pid_t child = fork();

	if (!child) {
		body();
		_exit(0);
	}
	return status_of(child);
}

/* Runs `body` in that many processes, which all live until all have done so. */
static inline void all_at_once(unsigned int processes, void (*body)(void))
{
	int done[2], go[2], status;
	char byte = 0;

	CHECK(!pipe(done) && !pipe(go));
	for (unsigned int i = 0; i < processes; i++) {
		if (fork())
			continue;
		body();
		CHECK(!close(go[1]) && write(done[1], &byte, 1) == 1);
		CHECK(!read(go[0], &byte, 1));
		body();
		_exit(0);
	}
	CHECK(!close(done[1]));
	for (unsigned int i = 0; i < processes; i++)
		CHECK(read(done[0], &byte, 1) == 1);
	CHECK(!close(go[1]));
	for (unsigned int i = 0; i < processes; i++)
		CHECK(wait(&status) > 0 && !status);
}

#endif
