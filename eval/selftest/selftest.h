/* SPDX-License-Identifier: BSD-2-Clause */
/* Each check runs in a new process, which starts out attested. */
#ifndef SELFTEST_H
#define SELFTEST_H

#include <abi/probe.h>

#include "../attacks/suite/suite.h"

/* Adds what was measured to the check's line. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* means.c */
uint32_t probe(enum rm_probe what);
uint32_t read_register(uint32_t physical);
bool is_stopped(const char *attack);
/* By Linux's clock, which runs from the crystal. */
double seconds_now(void);
/* Returns whether it was up before. */
bool set_ethernet_up(bool up);
bool has_ethernet_link(void);

/* cores.c */
bool memory_holds_patterns(void);
bool all_cores_run(void);
bool errata_are_worked_round(void);
bool timer_keeps_time(void);
bool unmaps_reach_every_tlb(void);
bool changed_code_runs(void);
bool outer_cache_is_ours(void);
bool registers_have_one_encoding(void);
bool debug_is_off(void);

/* firewalls.c */
bool firewalls_are_locked(void);
bool secure_ram_is_hidden(void);
bool shield_ram_is_hidden(void);
bool aliases_are_closed(void);
bool pools_are_read_only(void);
bool devices_are_closed(void);
bool dma_counts_as_user_mode(void);
bool denial_aborts(void);
bool flash_is_out_of_reach(void);
bool ethernet_is_non_secure(void);
bool usb_is_non_secure(void);

/* devices.c */
bool pixel_clock_runs(void);
bool display_flips_at_60_hz(void);
bool display_keeps_up(void);
bool backlight_is_driven(void);
bool usb_finds_a_device(void);
bool note_identity(void);

#endif
