/* SPDX-License-Identifier: BSD-2-Clause */
/* Which buffer the display shows. */
#ifndef CORE_PANEL_H
#define CORE_PANEL_H

#include "scene.h"

/* Call it before a surface's front picture or view changes. */
void core_panel_forget_locked(struct core_surface *surface);
/* Takes back the flip that is waiting, if there is one and it may be. */
void core_panel_recall_locked(void);
/* Waits for the flip. These return the buffer shown, and the other to paint. */
unsigned int core_panel_await_locked(void);
unsigned int core_panel_claim_locked(void);
/* Flips to the claimed buffer, unless a surface's grant or app has ended. */
bool core_panel_queue_locked(unsigned int buffer, struct core_surface *bottom);
/* Brings the receipts' tallies up to the time that it returns. */
uint64_t core_panel_tally_locked(void);

/* These two are those of struct ch_handler. */
void core_panel_withdraw(unsigned int slot);
bool core_panel_is_withdrawing(unsigned int slot);
bool core_panel_is_gone(unsigned int slot);
/* Once no scene has the slot's surfaces, and before the slot is used again. */
void core_panel_release_locked(unsigned int slot);

/* These take and give back its spinlock, around a look at the newest scene. */
const struct core_scene *core_panel_hold(uint32_t *masks);
void core_panel_let_go(uint32_t masks);
/* Ends the session of each app in that scene, and takes its pictures off. */
void core_panel_dismiss_held(void);

/* Has the timer's interrupt look again at all that is to end. */
void core_panel_ring(bool everywhere);

#endif
