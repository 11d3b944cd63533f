// SPDX-License-Identifier: BSD-2-Clause
/* Things that normal C programs do. After each, this one must have its key. */
#include <errno.h>
#include <fcntl.h>
#include <gate/call.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "cases.h"

#define THREAD_LIMIT 128

static const char *self;
static volatile sig_atomic_t handled;

static __attribute__((noinline)) bool has_key(void)
{
	uint8_t tag[RM_MAC_SIZE];

	return rm_gate_mac_request(tag, "", 0) == RM_GATE_OK;
}

static void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	CHECK(!sigaction(number, &action, NULL));
}

static void count(int number)
{
	(void)number;
	handled += has_key();
}

/* Each alarm sets a later one, so a slow emulator still gets between them. */
static void alarm_again(int number)
{
	struct itimerval timer = { .it_value.tv_usec =
					   500 * (handled % 1000 + 1) };

	count(number);
	CHECK(!setitimer(ITIMER_REAL, &timer, NULL));
}

static void signals(void)
{
	volatile double sum = 0;

	handle(SIGALRM, alarm_again, 0);
	raise(SIGALRM);
	while (handled < 50)
		sum += 0.5;
}

/* Linux stacks a frame for each before any handler runs. */
static void stacked_signals(void)
{
	sigset_t all, old;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	for (int number = SIGRTMIN; number < SIGRTMIN + 20; number++) {
		handle(number, count, 0);
		raise(number);
	}
	sigprocmask(SIG_SETMASK, &old, NULL);
	CHECK(handled == 20);
}

static void check_info(int number, siginfo_t *info, void *context)
{
	handled = info->si_signo == number && info->si_pid == getpid() &&
		  ((ucontext_t *)context)->uc_stack.ss_size == SIGSTKSZ * 4U;
}

static void signal_stack(void)
{
	stack_t stack = { malloc(SIGSTKSZ * 4), 0, SIGSTKSZ * 4 };
	struct sigaction action = { .sa_sigaction = check_info,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	CHECK(!sigaltstack(&stack, NULL) && !sigaction(SIGUSR1, &action, NULL));
	raise(SIGUSR1);
	CHECK(handled);
}

static sigjmp_buf back;

static void jump_back(int number)
{
	siglongjmp(back, number);
}

static void leave_handler(volatile size_t depth)
{
	volatile char *padding = alloca(depth * 8 + 8);

	*padding = 0;
	if (!sigsetjmp(back, true))
		raise(SIGUSR2);
}

static void abandon_frames(int number)
{
	for (size_t depth = 0; depth < 100; depth++)
		leave_handler(depth);
	count(number);
}

static void long_jumps(void)
{
	handle(SIGUSR2, jump_back, 0);
	for (size_t depth = 0; depth < 500; depth++)
		leave_handler(depth);
	handle(SIGUSR1, abandon_frames, 0);
	raise(SIGUSR1);
	CHECK(handled == 1);
}

/* The monitor must have Linux page in the structure before it can read it. */
static void handler_in_absent_page(void)
{
	struct sigaction libcs;
	uint32_t *action = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	handle(SIGUSR2, count, 0);
	CHECK(!sigaction(SIGUSR2, NULL, &libcs));
	action[0] = (uintptr_t)count;
	action[1] = libcs.sa_flags;
	action[2] = (uintptr_t)libcs.sa_restorer;
	CHECK(!madvise(action, PAGE, MADV_DONTNEED));
	CHECK(!syscall(SYS_rt_sigaction, SIGUSR1, action, NULL, 8));
	raise(SIGUSR1);
	CHECK(handled == 1);
}

static int wake[2];

static void write_at_last(int number)
{
	alarm_again(number);
	if (handled == 30)
		CHECK(write(wake[1], "x", 1) == 1);
}

static void restarted_calls(void)
{
	char byte;

	CHECK(!pipe(wake));
	handle(SIGALRM, write_at_last, SA_RESTART);
	raise(SIGALRM);
	CHECK(read(wake[0], &byte, 1) == 1 && byte == 'x' && handled >= 30);
	handle(SIGALRM, alarm_again, 0);
	CHECK(read(wake[0], &byte, 1) == -1 && errno == EINTR);
}

static void stopped_and_continued(void)
{
	pid_t child = fork();

	if (!child) {
		usleep(50000);
		kill(getppid(), SIGSTOP);
		usleep(50000);
		_exit(kill(getppid(), SIGCONT));
	}
	CHECK(!usleep(400000) && !status_of(child));
}

static void *use_key(void *result)
{
	return has_key() ? result : NULL;
}

static void threads_come_and_go(void)
{
	for (int i = 0; i < 3 * THREAD_LIMIT; i++) {
		pthread_t thread;
		void *result;

		CHECK(!pthread_create(&thread, NULL, use_key, &i));
		CHECK(!pthread_join(thread, &result) && result == &i);
	}
}

static void *wait_to_be_cancelled(void *unused)
{
	for (;;)
		pause();
	return unused;
}

static void thread_limit(void)
{
	static pthread_t threads[THREAD_LIMIT];
	int made = 0, error;

	while (!(error = pthread_create(&threads[made], NULL,
					wait_to_be_cancelled, NULL)))
		CHECK(++made < THREAD_LIMIT);
	CHECK(error == EAGAIN && made == THREAD_LIMIT - 1);
	while (made--)
		CHECK(!pthread_cancel(threads[made]) &&
		      !pthread_join(threads[made], NULL));
}

static bool is_resident(const void *address)
{
	unsigned char resident;

	CHECK(!mincore((void *)((uintptr_t)address & -PAGE), PAGE, &resident));
	return resident & 1;
}

/* Run this from the SD card, whose pages Linux can drop and read again. */
static void reclaim(void)
{
	static const struct {
		char before[32 * PAGE], middle, after[32 * PAGE];
	} table = { .middle = 7 };
	const volatile char *middle = &table.middle;
	extern char __executable_start[], etext[];

	for (int round = 0; round < 5; round++) {
		CHECK(*middle == 7);
		CHECK(!madvise((void *)((uintptr_t)&table & -PAGE),
			       sizeof(table), MADV_PAGEOUT));
		handled += !is_resident((const char *)middle);
		CHECK(!madvise(__executable_start, etext - __executable_start,
			       MADV_PAGEOUT));
	}
	CHECK(handled);
}

static void children(void)
{
	char *again[] = { (char *)self, "nothing", NULL };
	pid_t child = fork();

	if (!child)
		_exit(has_key());
	CHECK(status_of(child) == 0);

	child = vfork(); /* NOLINT: it shares the attested space, on purpose */
	if (!child)
		_exit(has_key()); /* NOLINT */
	CHECK(status_of(child) == 0);

	CHECK(!posix_spawn(&child, self, NULL, NULL, again, NULL));
	CHECK(status_of(child) == 0);
	CHECK(WEXITSTATUS(system("exit 3")) == 3);
}

static void exec_again(void)
{
	CHECK(!execl(self, self, "nothing", NULL));
}

static void nothing(void)
{
}

static const struct test_case cases[] = {
	{ "signals", signals },
	{ "stacked-signals", stacked_signals },
	{ "signal-stack", signal_stack },
	{ "long-jumps", long_jumps },
	{ "handler-in-absent-page", handler_in_absent_page },
	{ "restarted-calls", restarted_calls },
	{ "stopped-and-continued", stopped_and_continued },
	{ "threads-come-and-go", threads_come_and_go },
	{ "thread-limit", thread_limit },
	{ "reclaim", reclaim },
	{ "children", children },
	{ "exec-again", exec_again },
	{ "nothing", nothing },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	self = argv[0];
	CHECK(has_key());
	run_case(cases, argc > 1 ? argv[1] : NULL);
	CHECK(has_key());
	return 0;
}
