/* SPDX-License-Identifier: BSD-2-Clause */
/* The shield's RAM, and what the shield needs of higher parts. */
#ifndef MONITOR_SHIELD_H
#define MONITOR_SHIELD_H

#include <hal/memory.h>
#include <hal/registry.h>

#define MON_PAGES (RM_SHIELD_RAM_SIZE / HAL_PAGE_SIZE)
/* Page 0 is never used, so that 0 can mean none. */
typedef uint16_t mon_page_t;

/* These four need the lock. A page comes as zeros, or not at all. */
mon_page_t mon_page_take(void);
mon_page_t mon_page_of_code(const void *code);
void mon_page_hold(mon_page_t page);
/* The last holder's wipes it. Takes 0 too. */
void mon_page_drop(mon_page_t page);

/* These three need the lock, too. NULL unless it lives, and has such a page. */
void *mon_private_bytes(uint32_t shield, uint32_t address, uint32_t right);
/* Sets when a session's space, and every copy of it, is to end. */
void mon_end_spaces_at(uint32_t session, uint64_t ends);
/* Ends those whose time has come, and wipes a piece. Returns when to call again. */
uint64_t mon_end_overdue(void);

static inline void *mon_page_bytes(mon_page_t page)
{
	return hal_shield_window + page * HAL_PAGE_SIZE;
}

/* The code that every shielded process has at RM_SHIELD_RUNTIME, in whole pages. */
struct mon_runtime {
	const uint8_t *start, *end;
};

/* A firmware has one: MON_RUNTIME(name) = { ... }; */
#define MON_RUNTIME(name) HAL_REGISTER(mon_runtimes, struct mon_runtime, name)

#endif
