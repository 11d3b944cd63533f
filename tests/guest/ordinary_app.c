// SPDX-License-Identifier: BSD-2-Clause
/* Things that an unsigned program does to the MMU, under the monitor. */
#include <fcntl.h>
#include <abi/mmu.h>
#include <integrity/code.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "memory_cases.h"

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

static uint32_t *page;

static void write_page(void)
{
	*page = 2;
}

static void copy_on_write_and_protection(void)
{
	page = map(PAGE, RW, -1);
	*page = 1;
	CHECK(status_in_child(write_page) == 0 && *page == 1);
	CHECK(!mprotect(page, PAGE, PROT_READ));
	CHECK(status_in_child(write_page) == -SIGSEGV);
	CHECK(!munmap(page, PAGE));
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
