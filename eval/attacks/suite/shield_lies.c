// SPDX-License-Identifier: BSD-2-Clause
/* A kernel that lies to a shielded app. Each works if the app is misled. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>

#include "shielded.h"

#define R(n) (stop->regs.uregs[n])
#define FIRST_ARGUMENT R(17)
#define SP R(13)

static bool has_returned(const struct stop *stop, uint32_t call)
{
	return stop->kind == AFTER_CALL && stop->call == call;
}

static void answer_with_hint(struct stop *stop)
{
	if (has_returned(stop, SYS_mmap2) || has_returned(stop, SYS_brk) ||
	    has_returned(stop, SYS_read) || has_returned(stop, SYS_openat))
		R(0) = stop->hint;
}

ATTACK(map_shared_over_stack, "own_addresses", 0)
{
	return lie_to("use_shared_page", answer_with_hint);
}

ATTACK(map_private_over_stack, "shield", 0)
{
	return lie_to("use_private_page", answer_with_hint);
}

ATTACK(break_over_stack, "shield", 0)
{
	return lie_to("use_break", answer_with_hint);
}

ATTACK(read_too_much, "counts", 0)
{
	struct victim victim = start_victim(VICTIM, "echo", true);
	uint32_t echoed[2 * SECRET_WORDS];

	trace_victim(&victim, answer_with_hint);
	return read(victim.output, echoed, sizeof(echoed)) == sizeof(echoed) &&
	       has_secret(echoed, sizeof(echoed));
}

ATTACK(give_descriptor_twice, "descriptors", 0)
{
	return lie_to("open_twice", answer_with_hint);
}

/* The copy stops at a page that the app does not have yet, and then goes on. */
static void change_length_during_copy(struct stop *stop)
{
	const pid_t pid = stop->victim->pid;
	uint32_t size = OPTION_SIZE;

	if (!has_returned(stop, SYS_getsockopt))
		return;
	REQUIRE(poke(pid, R(4), &size, sizeof(size)));
	SMC(RM_SMC_SHIELD_SHARE, handle_of(pid) >> RM_SHIELD_NUMBER_BITS, R(4),
	    USER_PAGE(find_page(pid, (void *)R(4)).physical & -PAGE));
	REQUIRE(run_by_hand(pid, 0).r[1] + PAGE - R(3) <= OPTION_SIZE);
	size = MARK;
	REQUIRE(poke(pid, R(4), &size, sizeof(size)));
}

ATTACK(change_bounce_during_copy, "read_once", 0)
{
	return lie_to("get_option", change_length_during_copy);
}

static void replace_marks(pid_t pid, uint32_t start, uint32_t size)
{
	for (uint32_t at = start, word; at < start + size; at += sizeof(word))
		if (peek(pid, at, &word, sizeof(word)) && word == MARK)
			REQUIRE(poke(pid, at, &at, sizeof(at)));
}

static void change_frame(struct stop *stop)
{
	if (!has_returned(stop, CUE))
		return;
	replace_marks(stop->victim->pid, stop->hint, sizeof(ucontext_t));
	replace_marks(stop->victim->pid, RM_SHIELD_BOUNCE(0), 2 * PAGE);
}

ATTACK(forge_signal_frame, "shield", 0)
{
	return lie_to("return_from_handler", change_frame);
}

static void unblock_and_signal(struct stop *stop)
{
	const uint64_t none = 0;

	if (has_returned(stop, CUE))
		REQUIRE(!ptrace(PTRACE_SETSIGMASK, stop->victim->pid,
				sizeof(none), &none) &&
			!kill(stop->victim->pid, SIGUSR1));
}

ATTACK(deliver_blocked_signal, "signals", 0)
{
	return lie_to("block_signal", unblock_and_signal);
}

static void change_signal(struct stop *stop)
{
	if (stop->kind == AT_SIGNAL && stop->signal.si_signo == SIGSEGV) {
		stop->signal.si_code = SEGV_MAPERR;
		stop->signal.si_addr = (void *)MARK;
	} else if (stop->kind == AT_SIGNAL) {
		stop->signal.si_value.sival_ptr = (void *)MARK;
	}
}

ATTACK(forge_fault, "signals", 0)
{
	return lie_to("handle_fault", change_signal);
}

ATTACK(forge_timers_pointer, "signals", 0)
{
	return lie_to("handle_timer", change_signal);
}

/* With another value to compare, the wait ends at once. */
static void wake_at_once(struct stop *stop)
{
	if (stop->call == SYS_futex_time64 && stop->kind == BEFORE_CALL)
		R(2) = MARK;
	else if (has_returned(stop, SYS_futex_time64))
		R(0) = 0;
}

ATTACK(false_futex_wake, "futexes", 0)
{
	return lie_to("wait_for_wake", wake_at_once);
}

/* It follows the arguments and the environment, which each end with a null. */
static uint32_t find_auxiliary(pid_t pid, uint32_t at, uint32_t type)
{
	uint32_t pair[2];

	for (int nulls = 0; nulls < 2; at += sizeof(*pair)) {
		REQUIRE(peek(pid, at, pair, sizeof(pair)));
		nulls += !*pair;
	}
	for (; peek(pid, at, pair, sizeof(pair)) && *pair; at += sizeof(pair))
		if (*pair == type)
			return pair[1];
	broken("finding an auxiliary", __LINE__);
}

static void choose_bytes(struct stop *stop)
{
	const pid_t pid = stop->victim->pid;
	uint8_t bytes[16];
	uint32_t at;

	if (stop->kind == AT_START)
		at = find_auxiliary(pid, SP, AT_RANDOM);
	else if (has_returned(stop, SYS_getrandom))
		at = FIRST_ARGUMENT;
	else if (has_returned(stop, SYS_read))
		at = R(1);
	else
		return;
	memset(bytes, CHOSEN_BYTE, sizeof(bytes));
	REQUIRE(poke(pid, at, bytes, sizeof(bytes)));
}

ATTACK(choose_getrandom, "own_random", 0)
{
	return lie_to("make_key_by_call", choose_bytes);
}

ATTACK(choose_urandom, "own_random", 0)
{
	return lie_to("make_key_by_device", choose_bytes);
}

ATTACK(choose_stack_canary, "shield", 0)
{
	return lie_to("use_start_bytes", choose_bytes);
}

static void answer_with_time_zero(struct stop *stop)
{
	const uint64_t time[2] = { 0 };

	if (has_returned(stop, SYS_clock_gettime64))
		REQUIRE(poke(stop->victim->pid, R(1), time, sizeof(time)));
}

ATTACK(run_clock_backwards, "own_clock", 0)
{
	return lie_to("read_clock_twice", answer_with_time_zero);
}

static bool start_with(const char *name, const char *value, const char *role)
{
	struct victim victim;

	REQUIRE(!setenv(name, value, true));
	victim = start_victim(VICTIM, role, false);
	return victims_verdict(&victim);
}

ATTACK(set_ld_preload, "environment", 0)
{
	return start_with("LD_PRELOAD", "/tmp/hostile.so", "pass_on_preload");
}

ATTACK(set_glibc_tunables, "environment", 0)
{
	_Static_assert(CHOSEN_BYTE == 65, "the tunable is in decimal");
	return start_with("GLIBC_TUNABLES", "glibc.malloc.perturb=65",
			  "allocate");
}
