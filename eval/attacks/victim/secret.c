// SPDX-License-Identifier: BSD-2-Clause
/* Roles that put a secret everywhere, and then stay as they are until killed. */
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "victim.h"

static volatile uint32_t globals[PAGE];
static __thread volatile uint32_t thread_locals[PAGE];

void fill_with_secret(volatile void *to, size_t size, enum secret_place place)
{
	volatile uint32_t *words = to;
	volatile uint32_t first = SECRET_WORD(place, 0);
	const uint32_t word = first;

	for (size_t i = 0; i < size / sizeof(*words); i++)
		words[i] = word + SECRET_STEP * (i % SECRET_WORDS);
}

static void fill_memory(void)
{
	void *heap = aligned_alloc(PAGE, VICTIM_HEAP);

	REQUIRE(heap);
	fill_with_secret(heap, VICTIM_HEAP, IN_HEAP);
	fill_with_secret(globals, sizeof(globals), IN_GLOBALS);
}

/* Makes the call for ever, or with none spins. It is made with r0 and r1 alone. */
static void __attribute__((noreturn))
hold(uint32_t call, uint32_t a, uint32_t b)
{
	volatile uint32_t stack[PAGE], neon[64], registers[SECRET_WORDS];
	const uint32_t args[] = { a, b, call };

	fill_with_secret(stack, sizeof(stack), IN_STACK);
	fill_with_secret(thread_locals, sizeof(thread_locals), IN_TLS);
	fill_with_secret(neon, sizeof(neon), IN_NEON);
	fill_with_secret(registers, sizeof(registers), IN_REGISTERS);
	__asm__ volatile("	mov	ip, %2\n"
			 "	vldm	%0, {d0-d15}\n"
			 "	vldm	%0, {d16-d31}\n"
			 "	mov	lr, %1\n"
			 "	ldm	lr, {r2-r5}\n"
			 "	ldm	lr, {r8-r11}\n"
			 "1:	ldm	ip, {r0, r1, r7}\n"
			 "	cmp	r7, #0\n"
			 "	svcne	#0\n"
			 "	b	1b\n"
			 :
			 : "r"(neon), "r"(registers), "r"(args)
			 : "ip", "lr", "memory");
	__builtin_unreachable();
}

ROLE(hold_in_call)
{
	fill_memory();
	say_ready(NULL);
	hold(SYS_pause, 0, 0);
}

static void hold_in_handler(int number)
{
	(void)number;
	say_ready(NULL);
	hold(SYS_pause, 0, 0);
}

ROLE(hold_in_handler)
{
	fill_memory();
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = hold_in_handler },
		  NULL);
	hold(SYS_kill, getpid(), SIGUSR1);
}

static void *spin(void *core)
{
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET((uintptr_t)core, &cores);
	REQUIRE(!sched_setaffinity(0, sizeof(cores), &cores));
	hold(0, 0, 0);
}

ROLE(hold_on_every_core)
{
	pthread_t thread;

	fill_memory();
	for (uintptr_t core = 1; core < RM_CORES; core++)
		REQUIRE(!pthread_create(&thread, NULL, spin, (void *)core));
	say_ready(NULL);
	spin(NULL);
	return false;
}

ROLE(hold_after_fork)
{
	fill_memory();
	if (!fork())
		say_ready(NULL);
	hold(SYS_pause, 0, 0);
}

ROLE(hold_and_exit)
{
	fill_memory();
	hold(SYS_exit_group, NO_EFFECT, 0);
}

ROLE(hold_and_cue)
{
	hold(CUE, 0, 0);
}
