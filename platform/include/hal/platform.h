/* SPDX-License-Identifier: BSD-2-Clause */
/* What the monitor needs of the SoC. None of it yields. */
#ifndef HAL_PLATFORM_H
#define HAL_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Kernel text lies in whole MiB within this much of the start of DRAM. */
#define HAL_TEXT_WINDOW 0x02000000

/*
 * Write-protects kernel text, closes the devices that Linux needed only to
 * boot, and locks the TZASC and the CSU until reset.
 */
void hal_platform_seal(uint32_t text_start, uint32_t text_end);

uint32_t hal_register_read(uint32_t physical);
void hal_register_write(uint32_t physical, uint32_t value);

/* For a broken invariant or boot chain, never for input from Linux. */
void hal_panic(const char *why) __attribute__((noreturn));

/*
 * Counts a refusal in `*count`, and logs the first few and then ever fewer, so
 * that the normal world cannot flood the console.
 */
void hal_log_refusal(uint32_t *count, const char *what, uint32_t code,
		     uint32_t address);

#endif
