// SPDX-License-Identifier: BSD-2-Clause
/* What is particular to a shielded app. The test judges each case by what it prints. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "cases.h"

#define MIB 0x100000U

static void say(const char *text)
{
	dprintf(STDOUT_FILENO, "%s\n", text);
}

static uint32_t *fill(size_t size)
{
	uint32_t *words = malloc(size);

	CHECK(words);
	for (size_t i = 0; i < size / sizeof(*words);
	     i += PAGE / sizeof(*words))
		words[i] = ~i;
	return words;
}

static void go_on(int number)
{
	(void)number;
}

/* It checks its pages again when it is told to go on. */
static void hold(size_t size)
{
	uint32_t *words = fill(size);
	sigset_t none, all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &none);
	signal(SIGUSR1, go_on);
	say("holding");
	sigsuspend(&none);
	for (size_t i = 0; i < size / sizeof(*words);
	     i += PAGE / sizeof(*words))
		CHECK(words[i] == ~i);
	free(words);
}

static void hold_4(void)
{
	hold(4 * MIB);
}

static void hold_128(void)
{
	hold(128 * MIB);
}

static void grow(void)
{
	for (;;)
		fill(MIB); /* NOLINT: it is meant to leak */
}

static void grow_in_children(void)
{
	for (int i = 0; i < 3; i++)
		fork();
	fill(32 * MIB);
	sleep(1);
}

static void environment(void)
{
	for (char **entry = environ; *entry; entry++)
		say(*entry);
}

static void unlisted(void)
{
	CHECK(syscall(SYS_swapoff, "/") == -1 && errno == ENOSYS);
	hold(PAGE);
}

static void new_code(void)
{
	const int rights = PROT_READ | PROT_WRITE,
		  type = MAP_PRIVATE | MAP_ANONYMOUS;
	uint32_t *page = mmap(NULL, PAGE, rights, type, -1, 0);

	CHECK(mmap(NULL, PAGE, PROT_EXEC, type, -1, 0) == MAP_FAILED &&
	      errno == EACCES);
	CHECK(mprotect(page, PAGE, PROT_EXEC) && errno == EACCES);
	CHECK(mprotect((void *)((uintptr_t)say & -PAGE), PAGE, rights) &&
	      errno == EACCES);
	*page = 0xe12fff1e; /* bx lr */
	say("jumping");
	((void (*)(void))page)();
}

static __attribute__((noipa)) int read_chart(const volatile int *chart)
{
	return *chart + 1; /* NOLINT: it is meant to fault */
}

static __attribute__((noipa)) void crash(void)
{
	printf("%d\n", read_chart((int *)0x124));
}

static void give_up(void)
{
	abort();
}

static sigjmp_buf back;

static void jump_back(int number)
{
	siglongjmp(back, number);
}

/* Prints each page that it can read, of one in every 256 KiB. */
static void sweep(void)
{
	volatile uint32_t at = 0;

	signal(SIGSEGV, jump_back);
	do
		if (!sigsetjmp(back, true)) {
			read_chart((int *)at);
			printf("%x\n", at);
		}
	while (at += MIB / 4);
}

static void nothing(void)
{
}

static const struct test_case cases[] = {
	{ "hold-4", hold_4 },
	{ "hold-128", hold_128 },
	{ "grow", grow },
	{ "grow-in-children", grow_in_children },
	{ "environment", environment },
	{ "unlisted", unlisted },
	{ "new-code", new_code },
	{ "crash", crash },
	{ "abort", give_up },
	{ "sweep", sweep },
	{ "nothing", nothing },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	run_case(cases, argc > 1 ? argv[1] : NULL);
	return 0;
}
