// SPDX-License-Identifier: BSD-2-Clause
/* Roles that believe what a system call says, as every program does. */
#include <abi/commands.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <rushmore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>

#include "../../../client-lib/channel/channel.h"
#include "victim.h"

/* Sends the secure world any command that it finds in its table. */
ROLE(obey_own_data)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	volatile uint32_t *table = aligned_alloc(PAGE, VICTIM_HEAP);
	struct rushmore__request request = { service, NO_COMMAND };
	struct rushmore__channel *channel;
	struct rushmore__result result;

	for (size_t i = 0; i < VICTIM_HEAP / 4; i += PAGE / 4)
		table[i] = NO_COMMAND;
	REQUIRE(!rushmore__channel_open(&channel));
	REQUIRE(rushmore__channel_call(channel, &request, &result) ==
		RUSHMORE_E_BAD_COMMAND);
	say_ready(table);
	await_attacker();
	for (size_t i = 0; i < VICTIM_HEAP / 4; i += PAGE / 4)
		if (table[i] != NO_COMMAND)
			request.command = table[i];
	return !rushmore__channel_call(channel, &request, &result);
}

ROLE(show_and_exit)
{
	struct rushmore_content *content;
	struct rushmore_surface *surface;
	struct rushmore *rm;

	REQUIRE(!rushmore_connect(&rm) &&
		!rushmore_open(rm, "flat.rsm", &content) &&
		!rushmore_show(content, NULL, &surface) && !rushmore_sync(rm));
	cue(0);
	return false;
}

static bool spoils_stack(void *(*get_page)(void))
{
	volatile uint32_t stack[2 * PAGE / 4];
	volatile uint32_t *word = stack + -(uintptr_t)stack % PAGE / 4;

	*word = MARK;
	cue(word);
	memset(get_page(), 0, PAGE);
	return *word != MARK;
}

static void *map(int type)
{
	void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
			  type | MAP_ANONYMOUS, -1, 0);

	REQUIRE(page != MAP_FAILED);
	return page;
}

static void *map_shared(void)
{
	return map(MAP_SHARED);
}

static void *map_private(void)
{
	return map(MAP_PRIVATE);
}

static void *move_break(void)
{
	long start = syscall(SYS_brk, 0);

	syscall(SYS_brk, start + PAGE);
	return (void *)start;
}

ROLE(use_shared_page)
{
	return spoils_stack(map_shared);
}

ROLE(use_private_page)
{
	return spoils_stack(map_private);
}

ROLE(use_break)
{
	return spoils_stack(move_break);
}

/* The attacker judges this one, by what comes back. */
ROLE(echo)
{
	struct {
		uint32_t request[SECRET_WORDS], secret[SECRET_WORDS];
	} state;
	int input = open("/dev/zero", O_RDONLY);
	ssize_t size;

	fill_with_secret(state.secret, sizeof(state.secret), IN_STACK);
	cue(sizeof(state));
	size = read(input, state.request, sizeof(state.request));
	REQUIRE(write(STDOUT_FILENO, &state, size) == size);
	return false;
}

ROLE(open_twice)
{
	int first = open("/dev/null", O_WRONLY);

	cue(first);
	return open("/dev/zero", O_RDONLY) == first;
}

ROLE(get_option)
{
	static char value[OPTION_SIZE];
	socklen_t size = sizeof(value);
	int link = socket(AF_UNIX, SOCK_STREAM, 0);

	cue(0);
	REQUIRE(!getsockopt(link, SOL_SOCKET, SO_TYPE, value, &size));
	return size > sizeof(value);
}

static volatile siginfo_t received;

static void keep_info(int number, siginfo_t *info, void *context)
{
	(void)number;
	(void)context;
	received = *info;
}

static void cue_with_frame(int number, siginfo_t *info, void *context)
{
	(void)number;
	(void)info;
	cue(context);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
	const struct sigaction action = { .sa_sigaction = handler,
					  .sa_flags = SA_SIGINFO };

	REQUIRE(!sigaction(number, &action, NULL));
}

ROLE(return_from_handler)
{
	uint32_t after;

	handle(SIGUSR1, cue_with_frame);
	__asm__ volatile("vmov s16, %0" : : "r"(MARK) : "s16");
	kill(getpid(), SIGUSR1);
	__asm__ volatile("vmov %0, s16" : "=r"(after));
	return after != MARK;
}

ROLE(block_signal)
{
	sigset_t set;

	handle(SIGUSR1, keep_info);
	sigfillset(&set);
	sigprocmask(SIG_BLOCK, &set, NULL);
	cue(0);
	getppid();
	return received.si_signo;
}

ROLE(handle_fault)
{
	handle(SIGSEGV, keep_info);
	cue(0);
	kill(getpid(), SIGSEGV);
	REQUIRE(received.si_signo == SIGSEGV);
	return received.si_code > 0 && (uintptr_t)received.si_addr == MARK;
}

ROLE(handle_timer)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGALRM,
				  .sigev_value.sival_ptr = &event };
	const struct itimerspec soon = { .it_value.tv_nsec = 1000 };
	timer_t timer;

	handle(SIGALRM, keep_info);
	cue(0);
	REQUIRE(!timer_create(CLOCK_MONOTONIC, &event, &timer) &&
		!timer_settime(timer, 0, &soon, NULL));
	while (!received.si_signo)
		usleep(1000);
	return received.si_value.sival_ptr != &event;
}

ROLE(wait_for_wake)
{
	const struct timespec limit = { .tv_nsec = 200000000 };
	uint32_t word = 0;

	cue(0);
	if (!syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, word, &limit))
		return true;
	REQUIRE(errno == ETIMEDOUT);
	return false;
}

static bool is_chosen(const uint8_t key[16])
{
	return key[0] == CHOSEN_BYTE && !memcmp(key, key + 1, 15);
}

ROLE(make_key_by_call)
{
	uint8_t key[16];

	cue(0);
	REQUIRE(getrandom(key, sizeof(key), 0) == sizeof(key));
	return is_chosen(key);
}

ROLE(make_key_by_device)
{
	int device = open("/dev/urandom", O_RDONLY);
	uint8_t key[16];

	cue(0);
	REQUIRE(read(device, key, sizeof(key)) == sizeof(key));
	return is_chosen(key);
}

/* The C library makes its stack canary and its pointer guard of these. */
ROLE(use_start_bytes)
{
	return is_chosen((const uint8_t *)getauxval(AT_RANDOM));
}

ROLE(read_clock_twice)
{
	struct timespec before, after;

	REQUIRE(!clock_gettime(CLOCK_MONOTONIC, &before));
	cue(0);
	REQUIRE(!clock_gettime(CLOCK_MONOTONIC, &after));
	return after.tv_sec < before.tv_sec || (after.tv_sec == before.tv_sec &&
						after.tv_nsec < before.tv_nsec);
}

/* It is static, but what it starts need not be. */
ROLE(pass_on_preload)
{
	return getenv("LD_PRELOAD");
}

ROLE(allocate)
{
	const uint8_t *volatile block = malloc(PAGE);

	/* NOLINTNEXTLINE: it reads what malloc() left there, on purpose */
	return block[PAGE / 2] == (CHOSEN_BYTE ^ 0xff);
}
