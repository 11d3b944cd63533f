// SPDX-License-Identifier: BSD-2-Clause
/* Roles in which the signed app is itself the attacker. */
#include <abi/shield.h>
#include <fcntl.h>
#include <rushmore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "victim.h"

#define SYSTEM_MODE 0x1fU

static void give_up(int number)
{
	(void)number;
	_exit(NO_EFFECT);
}

static volatile uint32_t call[4];
static volatile bool is_done;

static void make_call(void)
{
	__asm__ volatile("ldm %0, {r0-r2, ip}; svc #0"
			 :
			 : "r"(call)
			 : "r0", "r1", "r2", "ip", "memory");
	for (is_done = true;;)
		;
}

static void *block_in_read(void *descriptor)
{
	char byte;

	return (void *)read((intptr_t)descriptor, &byte, 1);
}

/* While a second thread is in the runtime, this one chooses where it goes on. */
static void call_monitor(enum rm_shield_call which, uint32_t a, uint32_t b,
			 uint32_t c)
{
	volatile struct rm_shield_thread *second =
		(struct rm_shield_thread *)(RM_SHIELD_BLOCKS +
					    2 * RM_SHIELD_BLOCK_SIZE) -
		1;
	pthread_t thread;
	int ends[2];

	call[0] = a;
	call[1] = b;
	call[2] = c;
	call[3] = which;
	REQUIRE(!pipe(ends) &&
		!pthread_create(&thread, NULL, block_in_read, (void *)ends[0]));
	while (second->runtime.r[7] != SYS_read)
		usleep(1000);
	usleep(100000);
	second->runtime.pc = (uintptr_t)make_call;
	REQUIRE(write(ends[1], "", 1) == 1);
	while (!is_done)
		usleep(1000);
}

ROLE(take_key_page)
{
	volatile uint32_t *page =
		mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	call_monitor(RM_SHIELD_SWAP, RM_GATE_KEY_PAGE, RM_GATE_KEY_PAGE + PAGE,
		     (uintptr_t)page);
	return page[0] | page[1];
}

static void raise_privilege(int number, siginfo_t *info, void *context)
{
	(void)number;
	(void)info;
	((ucontext_t *)context)->uc_mcontext.arm_cpsr |= SYSTEM_MODE;
}

ROLE(take_privilege)
{
	const struct sigaction action = { .sa_sigaction = raise_privilege,
					  .sa_flags = SA_SIGINFO };
	int firmware = open("tee-raw.bin", O_RDONLY);
	uint32_t word;

	REQUIRE(read(firmware, &word, sizeof(word)) == sizeof(word));
	signal(SIGSEGV, give_up);
	REQUIRE(!sigaction(SIGUSR1, &action, NULL) && !raise(SIGUSR1));
	return *(volatile uint32_t *)RM_OPTEE_RAM_BASE == word;
}

/* Its manifest lets it show only sealed content. */
ROLE(draw_own_pixels)
{
	static const uint32_t pixels[16 * 16] = { [0 ... 255] = 0xffffff };
	struct rushmore_surface *surface;
	struct rushmore *rm;

	REQUIRE(!rushmore_connect(&rm));
	rushmore_show_canvas(rm, &(struct rushmore_canvas){ pixels, 16, 16 },
			     NULL, &surface);
	say_ready(NULL);
	await_attacker();
	return false;
}

ROLE(read_lent_page)
{
	signal(SIGSEGV, give_up);
	say_ready(NULL);
	await_attacker();
	return *(volatile uint32_t *)LENT_ADDRESS;
}

ROLE(read_new_pages)
{
	const uint32_t *pages = mmap(NULL, VICTIM_HEAP, PROT_READ,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	REQUIRE(pages != MAP_FAILED);
	return has_secret(pages, VICTIM_HEAP);
}
