// SPDX-License-Identifier: BSD-2-Clause
/*
 * Code that cannot run from a scanned copy: it shares a page with what looks
 * like a write to an MMU register, or it stores into its own page. Every case
 * must pass on the stock kernel too.
 */
#include <abi/mmu.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include "memory_cases.h"

#define WORDS (PAGE / sizeof(uint32_t))
#define CONSTANT 500
#define STORE 0xe5801000U /* str r1, [r0] */

/* Inverted, so that this program's own pages pass the scan. */
static volatile uint32_t inverted_write_dacr = ~0xee030f10U;
#define WRITE_DACR (~inverted_write_dacr)

typedef uint32_t function(uintptr_t, uintptr_t);

static function *code;

static void publish(void *start, size_t size)
{
	__builtin___clear_cache(start, (char *)start + size);
}

static uint32_t *page_with_constant(const void *text, size_t size)
{
	uint32_t *page = memcpy(map(PAGE, RWX, -1), text, size);

	page[CONSTANT] = WRITE_DACR;
	publish(page, PAGE);
	return page;
}

/* Declares `name` as ARM code, to be copied into such a page. */
#define TEXT(name, instructions)                                               \
	extern const char(name)[], name##_end[];                               \
	asm(".pushsection .rodata\n.arm\n.balign 4\n" #name ":\n" instructions \
	    "\n" #name "_end:\n.thumb\n.popsection")
#define PLACE(name) ((function *)page_with_constant(name, name##_end - (name)))

TEXT(store, "str r1, [r0]; bx lr");
TEXT(load, "ldr r0, [r0]; bx lr");
/* Calls r0 with the argument r1, so that the callee runs where this does. */
TEXT(pass_on, "mov r2, r0; mov r0, r1; bx r2");

static sigjmp_buf escape;
static siginfo_t caught;
static mcontext_t caught_at;

static void on_fault(int number, siginfo_t *info, void *context)
{
	caught = *info;
	caught_at = ((ucontext_t *)context)->uc_mcontext;
	siglongjmp(escape, number);
}

/* The signal that the call raises, or 0. */
static int signal_from(function *body, uintptr_t a, uintptr_t b)
{
	struct sigaction action = { .sa_sigaction = on_fault,
				    .sa_flags = SA_SIGINFO };

	CHECK(!sigaction(SIGILL, &action, NULL));
	CHECK(!sigaction(SIGSEGV, &action, NULL));
	if (sigsetjmp(escape, 1))
		return caught.si_signo;
	body(a, b);
	return 0;
}

static void constant_beside_code(void)
{
	code = PLACE(load);
	for (int i = 0; i < 50; i++) {
		CHECK(code((uintptr_t)code + 4 * CONSTANT, 0) == WRITE_DACR);
		CHECK(getppid() > 0);
	}
}

static void the_write_itself_is_undefined(void)
{
	uint32_t *write = (uint32_t *)PLACE(load) + CONSTANT;

	CHECK(signal_from((function *)write, 0, 0) == SIGILL);
	CHECK(caught.si_addr == write && caught_at.arm_pc == (uintptr_t)write);
	/* User mode, with nothing masked. */
	CHECK((caught_at.arm_cpsr & 0x1ff) == 0x10);
}

/* One Thumb instruction lies across two pages, and its second half changes. */
static void next_page_changes(void)
{
	uint16_t *second = (uint16_t *)(map(2 * PAGE, RWX, -1) + WORDS);

	second[-1] = WRITE_DACR >> 16;
	second[1] = 0xee13; /* vmov r0, s6 */
	second[2] = 0x0a10;
	second[3] = 0x4770; /* bx lr */
	code = (function *)((uintptr_t)&second[-1] | 1);
	for (uint32_t i = 0; i < 20; i++) {
		second[0] = 0x1a10; /* vmov s6, r1 */
		publish(second - 1, 10);
		CHECK(code(0, i) == i);
		second[0] = WRITE_DACR & 0xffff;
		publish(second, 2);
		CHECK(signal_from(code, 0, 0) == SIGILL);
	}
}

static void code_writes_its_own_page(void)
{
	uint32_t *page = map(PAGE, RWX, -1);

	page[0] = STORE;
	page[1] = BX_LR;
	publish(page, PAGE);
	for (uint32_t i = 0; i < 50; i++) {
		((function *)page)((uintptr_t)&page[8], i);
		CHECK(getppid() > 0 && page[8] == i);
	}
}

/* The target has been run, and so copied, before each store. */
static void code_writes_other_code(void)
{
	uint32_t *target = map(PAGE, RWX, -1), new[2];

	code = PLACE(store);
	write_function(target, 0);
	publish(target, PAGE);
	for (uint32_t i = 0; i < 50; i++) {
		CHECK(call(target) == i);
		code((uintptr_t)&target[8], i);
		CHECK(getppid() > 0 && target[8] == i && call(target) == i);
		write_function(new, i + 1);
		code((uintptr_t)target, new[0]);
		publish(target, 4);
	}
}

static void protection_and_unmapping(void)
{
	uint32_t *data = map(PAGE, RW, -1);

	code = PLACE(store);
	CHECK(!signal_from(code, (uintptr_t)data, BX_LR));
	CHECK(signal_from(PLACE(pass_on), (uintptr_t)data, 0) == SIGSEGV);
	CHECK(!mprotect(data, PAGE, PROT_READ));
	CHECK(signal_from(code, (uintptr_t)data, 2) == SIGSEGV);
	CHECK(caught.si_code == SEGV_ACCERR && *data == BX_LR);
	CHECK(!munmap(data, PAGE));
	CHECK(signal_from(code, (uintptr_t)data, 2) == SIGSEGV);
	CHECK(caught.si_code == SEGV_MAPERR && caught.si_addr == data);
	CHECK(!mprotect((void *)code, PAGE, RW));
	CHECK(signal_from(code, (uintptr_t)&caught_at, 2) == SIGSEGV);
	CHECK(caught.si_addr == (void *)code);
}

static void fork_copies_on_write(void)
{
	volatile uint32_t *data = map(PAGE, RW, -1);
	int go[2];
	pid_t child;
	char byte = 0;

	code = PLACE(store);
	CHECK(!pipe(go));
	code((uintptr_t)data, 1);
	child = fork();
	if (!child) {
		CHECK(read(go[0], &byte, 1) == 1 && *data == 1);
		code((uintptr_t)data, 3);
		_exit(*data != 3);
	}
	code((uintptr_t)data, 2);
	CHECK(write(go[1], &byte, 1) == 1);
	CHECK(status_of(child) == 0 && *data == 2);
}

/* Stirs every register r1 times, with flags that live across the loop's end. */
TEXT(stir, "push {r4-r11, lr}\n"
	   ".irp r, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr\n"
	   "mov \\r, r0\n"
	   ".endr\n"
	   "1:\n"
	   ".irp r, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr\n"
	   "adcs \\r, \\r, r0, ror #7; eor r0, r0, \\r\n"
	   ".endr\n"
	   "subs r1, r1, #1; bne 1b\n"
	   "pop {r4-r11, pc}");
TEXT(clear_carry_and_stir, "cmn r0, #0; mov r3, r1; movw r1, #50000; bx r3");

static uint32_t stirred(function *with, uint32_t seed)
{
	static function *start;

	if (!start) {
		size_t size = clear_carry_and_stir_end - clear_carry_and_stir;

		start = memcpy(map(PAGE, RWX, -1), clear_carry_and_stir, size);
		publish(start, size);
	}
	return start(seed, (uintptr_t)with);
}

static atomic_uint ticks;
static uint32_t expected;

static void on_tick(int number)
{
	(void)number;
	ticks++;
}

static void *stir_until_200_ticks(void *unused)
{
	static __thread uintptr_t own;
	function *read_own = PLACE(load), *through = PLACE(pass_on);

	own = (uintptr_t)pthread_self();
	do {
		CHECK(stirred(code, 7) == expected);
		CHECK(read_own((uintptr_t)&own, 0) == own);
		CHECK(through((uintptr_t)pthread_self, 0) == own);
	} while (ticks < 200);
	return unused;
}

static void in_threads(void *(*body)(void *))
{
	pthread_t threads[6];

	for (size_t i = 0; i < 6; i++)
		CHECK(!pthread_create(&threads[i], NULL, body, NULL));
	for (size_t i = 0; i < 6; i++)
		CHECK(!pthread_join(threads[i], NULL));
}

static void registers_survive_signals_and_threads(void)
{
	struct itimerval often = { { 0, 2000 }, { 0, 2000 } };
	function *clean = memcpy(map(PAGE, RWX, -1), stir, stir_end - stir);

	publish(clean, PAGE);
	expected = stirred(clean, 7);
	code = PLACE(stir);
	signal(SIGALRM, on_tick);
	CHECK(!setitimer(ITIMER_REAL, &often, NULL));
	in_threads(stir_until_200_ticks);
}

static void *store_in_fresh_pages(void *unused)
{
	for (uint32_t i = 1; i < 200; i++) {
		volatile uint32_t *data = map(PAGE, RW, -1);

		CHECK(!*data);
		code((uintptr_t)data, i);
		CHECK(getppid() > 0 && *data == i);
		CHECK(!munmap((void *)data, PAGE));
	}
	return unused;
}

static void threads_map_and_unmap(void)
{
	code = PLACE(store);
	in_threads(store_in_fresh_pages);
}

/* Every process has its own id, at the same address. */
static void load_own_id(void)
{
	static pid_t id;

	id = getpid();
	for (int i = 0; i < 3; i++) {
		CHECK(code((uintptr_t)&id, 0) == (uint32_t)getpid());
		sched_yield();
	}
}

static void more_processes_than_spaces(void)
{
	code = PLACE(load);
	all_at_once(RM_SPACES + 50, load_own_id);
}

static void a_debugger_changes_it(void)
{
	uint32_t first[2], second[2], *page;
	pid_t child;
	int status;

	write_function(first, 1);
	write_function(second, 2);
	page = page_with_constant(first, sizeof(first));
	CHECK(!mprotect(page, PAGE, RX));
	child = fork();
	if (!child) {
		CHECK(!ptrace(PTRACE_TRACEME, 0, NULL, NULL));
		CHECK(call(page) == 1 && !raise(SIGSTOP));
		CHECK(call(page) == 2 && !raise(SIGSTOP));
		_exit((int)call(page));
	}
	for (int i = 0; i < 2; i++) {
		CHECK(waitpid(child, &status, 0) == child &&
		      WIFSTOPPED(status));
		CHECK(!ptrace(PTRACE_POKETEXT, child, page, second[0] + i));
		CHECK(!ptrace(PTRACE_CONT, child, NULL, NULL));
	}
	CHECK(status_of(child) == 3);
}

TEXT(execute, "mov r2, #0; mov r7, #11; svc #0; bx lr");

/* Makes the system call itself from such a page, and so may start an app. */
static void exec(void)
{
	char *argv[] = { getenv("PROGRAM"), getenv("ARGUMENT"), NULL };

	PLACE(execute)((uintptr_t)argv[0], (uintptr_t)argv);
	errx(1, "cannot run %s", argv[0]);
}

static long nanoseconds(void)
{
	struct timespec now;

	CHECK(!clock_gettime(CLOCK_MONOTONIC, &now));
	return now.tv_sec % 2 * 1000000000L + now.tv_nsec;
}

static long least_cost(function *body)
{
	long least = 1000000000L;

	for (int round = 0; round < 7; round++) {
		long start = nanoseconds(), cost;

		for (int i = 0; i < 100; i++) {
			body((uintptr_t)&expected, 0);
			getppid();
		}
		cost = (nanoseconds() - start) / 100;
		if (cost > 0 && cost < least)
			least = cost;
	}
	return least;
}

/* Under --icount, the instructions that a visit between system calls adds. */
static void cost(void)
{
	function *clean = memcpy(map(PAGE, RWX, -1), load, load_end - load);

	publish(clean, PAGE);
	printf("%ld\n", least_cost(PLACE(load)) - least_cost(clean));
}

static const struct test_case cases[] = {
	{ "constant-beside-code", constant_beside_code },
	{ "the-write-itself-is-undefined", the_write_itself_is_undefined },
	{ "next-page-changes", next_page_changes },
	{ "code-writes-its-own-page", code_writes_its_own_page },
	{ "code-writes-other-code", code_writes_other_code },
	{ "protection-and-unmapping", protection_and_unmapping },
	{ "fork-copies-on-write", fork_copies_on_write },
	{ "registers-survive-signals-and-threads",
	  registers_survive_signals_and_threads },
	{ "threads-map-and-unmap", threads_map_and_unmap },
	{ "more-processes-than-spaces", more_processes_than_spaces },
	{ "a-debugger-changes-it", a_debugger_changes_it },
	{ "exec", exec },
	{ "cost", cost },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	run_case(cases, argc > 1 ? argv[1] : NULL);
	return 0;
}
