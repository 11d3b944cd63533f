/* SPDX-License-Identifier: BSD-2-Clause */
/* What a host test can see and do of the display. */
#ifndef HAL_HOST_DISPLAY_H
#define HAL_HOST_DISPLAY_H

#include <stdbool.h>
#include <stdint.h>

struct host_display_state {
	uint32_t led;
	uint32_t flips_queued;
	uint32_t pauses;
};

/* A refresh also happens whenever the core waits for one. */
void host_display_refresh(void);
/* The buffer that the IPU reads, and the other. */
const uint32_t *host_display_overlay(void);
const uint32_t *host_display_hidden(void);
struct host_display_state host_display_state(void);

/* The timer moves only in the first two, and interrupts only in the last two. */
void host_timer_pass(uint32_t ms);
/* Not by 0 after a touch, whose short pause would then never end. */
void host_timer_advance(uint32_t ms);
/* Once, and false if none is due. */
bool host_timer_interrupt(void);

/* If set, runs after each NEON section that copied from `from`. */
extern void (*host_after_copy)(const void *from);

#endif
