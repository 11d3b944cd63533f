/* SPDX-License-Identifier: BSD-2-Clause */
/* The secure world's user mode. All of this is for monitor mode, unless it says. */
#ifndef HAL_USER_H
#define HAL_USER_H

#include <abi/shield.h>
#include <hal/memory.h>
#include <stdbool.h>

/* A first-level table for the lower half of the addresses. */
#define HAL_USER_SECTIONS 2048
#define HAL_USER_KEY_DOMAIN 4U
/* The memory types, as bits of a small-page descriptor. */
#define HAL_USER_CACHED (1U << 2)
#define HAL_USER_UNCACHED (1U << 6)

/* One for each shielded process, and as many for the sandbox. */
#define HAL_USER_TABLES (2 * RM_SHIELD_SPACES)
/* Each has an ASID of its own. It comes empty, but for the firmware's entries. */
extern uint32_t hal_user_tables[HAL_USER_TABLES][HAL_USER_SECTIONS];

/* On every core, and complete on return. */
void hal_user_invalidate(unsigned int table);

/* What the normal world had in the floating-point unit. */
struct hal_normal_fp {
	uint64_t d[32];
	uint32_t cpacr, fpexc, fpscr;
};

/*
 * Between these two CP15 is the secure world's, and `extras` are in their
 * registers. Everything down to hal_user_key_domain() belongs between them.
 */
void hal_user_begin(const struct rm_shield_extras *extras,
		    struct hal_normal_fp *normal);
void hal_user_end(struct rm_shield_extras *extras,
		  const struct hal_normal_fp *normal);

void hal_user_load(unsigned int table);

/*
 * Runs user mode, whatever regs->cpsr says, until an exception. `regs` are then
 * the ones to go on from, and no other register holds anything of theirs.
 */
enum rm_shield_exception hal_user_enter(struct rm_shield_regs *regs,
					uint32_t tls);

/* Fills in the status and the address, after an abort. */
void hal_user_describe(struct rm_shield_fault *fault);
void hal_user_key_domain(bool is_open);

/* All of the above at once, for a call or an interrupt that lacks the monitor's lock. */
struct hal_user_turn {
	unsigned int table;
	struct rm_user_state *state;
	/* These come back: how it ended, and the secure timer's ticks that it took. */
	struct rm_shield_fault fault;
	uint64_t ticks;
};

void hal_user_take_turn(struct hal_user_turn *turn);

/* These three work in any context, on whole pages, and without NEON. */
void hal_page_zero(void *page);
void hal_page_copy(void *to, const void *from);
void hal_page_publish_code(const void *page);

#endif
