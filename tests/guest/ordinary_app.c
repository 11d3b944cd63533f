// SPDX-License-Identifier: BSD-2-Clause
/* Things that an unsigned program does to the MMU, under the monitor. */
#include <fcntl.h>
#include <integrity/abi.h>
#include <integrity/code.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "cases.h"

#define RW (PROT_READ | PROT_WRITE)
#define RX (PROT_READ | PROT_EXEC)
#define RWX (RW | PROT_EXEC)
#define BX_LR 0xe12fff1eU

static uint32_t *map(size_t size, int protection, int file)
{
	int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE :
			       MAP_SHARED;
	void *memory = mmap(NULL, size, protection, flags, file, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}

/* movw r0, #number; bx lr */
static void write_function(uint32_t *code, uint32_t number)
{
	code[0] = 0xe3000000 | (number & 0xf000) << 4 | (number & 0xfff);
	code[1] = BX_LR;
}

static uint32_t call(const uint32_t *code)
{
	return ((uint32_t(*)(void))code)();
}

static int status_in_child(void (*body)(void))
{
	pid_t child = fork();

	if (!child) {
		body();
		_exit(0);
	}
	return status_of(child);
}

static void jit_with_mprotect(void)
{
	uint32_t *code = map(PAGE, RW, -1);

	for (uint32_t i = 0; i < 50; i++) {
		CHECK(!mprotect(code, PAGE, RW));
		write_function(code, i);
		CHECK(!mprotect(code, PAGE, RX) && call(code) == i);
	}
}

static void jit_in_one_page(void)
{
	uint32_t *code = map(PAGE, RWX, -1);

	for (uint32_t i = 0; i < 50; i++) {
		write_function(code, i);
		CHECK(call(code) == i);
	}
}

static int scratch_file(void)
{
	int file = memfd_create("code", 0);

	CHECK(file >= 0 && !ftruncate(file, PAGE));
	return file;
}

static void jit_with_two_views(void)
{
	int file = scratch_file();
	uint32_t *writable = map(PAGE, RW, file), *code = map(PAGE, RX, file);

	for (uint32_t i = 0; i < 50; i++) {
		write_function(writable, i);
		__builtin___clear_cache((char *)code, (char *)(code + 2));
		CHECK(call(code) == i);
	}
}

/* By write() while it is mapped, and then through a mapping while it is not. */
static void file_changes_under_its_copy(void)
{
	int file = open("/tmp/code", O_RDWR | O_CREAT | O_TRUNC, 0700);
	uint32_t function[2], *code, *writable;

	CHECK(!ftruncate(file, PAGE));
	code = mmap(NULL, PAGE, RX, MAP_PRIVATE, file, 0);
	for (uint32_t i = 0; i < 10; i++) {
		write_function(function, i);
		CHECK(pwrite(file, function, sizeof(function), 0) > 0);
		CHECK(call(code) == i);
	}
	CHECK(!munmap(code, PAGE));
	writable = map(PAGE, RW, file);
	write_function(writable, 99);
	CHECK(!munmap(writable, PAGE));
	CHECK(call(mmap(NULL, PAGE, RX, MAP_PRIVATE, file, 0)) == 99);
}

static uint32_t *page_of_code;

static void call_page(void)
{
	((void (*)(void *))page_of_code)(page_of_code + 8);
}

static void forbidden_page_is_only_readable(void)
{
	static volatile uint32_t write_dacr = 0xee030f10;

	page_of_code = map(PAGE, RWX, -1);
	page_of_code[0] = BX_LR;
	CHECK(status_in_child(call_page) == 0);
	page_of_code[500] = write_dacr;
	CHECK(status_in_child(call_page) == -SIGSEGV);
	CHECK(page_of_code[500] == write_dacr);
}

static void code_that_writes_its_own_page_is_stopped(void)
{
	page_of_code = map(PAGE, RWX, -1);
	page_of_code[0] = 0xe5800000; /* str r0, [r0] */
	page_of_code[1] = BX_LR;
	CHECK(status_in_child(call_page) == -SIGSEGV);
}

static void write_page(void)
{
	*page_of_code = 2;
}

static void copy_on_write_and_protection(void)
{
	page_of_code = map(PAGE, RW, -1);
	*page_of_code = 1;
	CHECK(status_in_child(write_page) == 0 && *page_of_code == 1);
	CHECK(!mprotect(page_of_code, PAGE, PROT_READ));
	CHECK(status_in_child(write_page) == -SIGSEGV);
	CHECK(!munmap(page_of_code, PAGE));
	CHECK(status_in_child(write_page) == -SIGSEGV);
}

static void *churn_memory(void *seed)
{
	for (uint32_t i = 0; i < 300; i++) {
		uint32_t *memory = map(4 * PAGE, RW, -1);

		for (uint32_t at = 0; at < PAGE; at += PAGE / 4) {
			CHECK(!memory[at]);
			memory[at] = (uintptr_t)seed + i;
		}
		CHECK(memory[0] == (uintptr_t)seed + i);
		CHECK(!munmap(memory, 4 * PAGE));
	}
	return NULL;
}

static void threads_map_and_unmap(void)
{
	pthread_t threads[8];

	for (size_t i = 0; i < 8; i++)
		CHECK(!pthread_create(&threads[i], NULL, churn_memory,
				      (char *)threads + 1 + i));
	for (size_t i = 0; i < 8; i++)
		CHECK(!pthread_join(threads[i], NULL));
}

/* Runs `body` in that many processes, which all live until all have done so. */
static void all_at_once(unsigned int processes, void (*body)(void))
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

static void keep_own_id(void)
{
	static pid_t id;

	CHECK(!id || id == getpid());
	id = getpid();
}

static void more_processes_than_spaces(void)
{
	all_at_once(RM_SPACES + 50, keep_own_id);
}

#define SECTIONS 1200

static void touch_many_sections(void)
{
	static uint32_t *memory, round;

	if (!memory)
		for (uint32_t i = 0; i < 4; i++)
			memory = map((SECTIONS / 4U) << 20, RW, -1);
	for (uint32_t i = 0; i < SECTIONS; i++)
		CHECK(memory[i << 18]++ == round);
	round++;
}

static void more_tables_than_the_pool(void)
{
	all_at_once(8, touch_many_sections);
}

static void more_code_than_the_pool(void)
{
	const uint32_t pages = IM_COPIES + 500;
	uint32_t *code = map(pages * PAGE, RW, -1);

	for (uint32_t i = 0; i < pages; i++)
		write_function(code + i * PAGE / 4, i);
	CHECK(!mprotect(code, pages * PAGE, RX));
	for (uint32_t i = 0; i < pages + 100; i++)
		CHECK(call(code + i % pages * PAGE / 4) == i % pages);
}

static void run_true(void)
{
	execl("/bin/true", "true", NULL);
	_exit(1);
}

static void fork_and_exec(void)
{
	const char *cycles = getenv("CYCLES");

	for (long i = cycles ? strtol(cycles, NULL, 10) : 100; i; i--)
		CHECK(status_in_child(run_true) == 0);
}

static const struct test_case cases[] = {
	{ "jit-with-mprotect", jit_with_mprotect },
	{ "jit-in-one-page", jit_in_one_page },
	{ "jit-with-two-views", jit_with_two_views },
	{ "file-changes-under-its-copy", file_changes_under_its_copy },
	{ "forbidden-page-is-only-readable", forbidden_page_is_only_readable },
	{ "code-that-writes-its-own-page-is-stopped",
	  code_that_writes_its_own_page_is_stopped },
	{ "copy-on-write-and-protection", copy_on_write_and_protection },
	{ "threads-map-and-unmap", threads_map_and_unmap },
	{ "more-processes-than-spaces", more_processes_than_spaces },
	{ "more-tables-than-the-pool", more_tables_than_the_pool },
	{ "more-code-than-the-pool", more_code_than_the_pool },
	{ "fork-and-exec", fork_and_exec },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	run_case(cases, argc > 1 ? argv[1] : NULL);
	return 0;
}
