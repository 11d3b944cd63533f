/* SPDX-License-Identifier: BSD-2-Clause */
/* Device registers, panics and the log. None of it yields. */
#ifndef HAL_PLATFORM_H
#define HAL_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Where one is mapped. It panics if it is not. */
uintptr_t hal_register(uint32_t physical);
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
