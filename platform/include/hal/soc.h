/* SPDX-License-Identifier: BSD-2-Clause */
/* What the monitor needs to know of the SoC's devices. None of it yields. */
#ifndef HAL_SOC_H
#define HAL_SOC_H

#include <stdbool.h>
#include <stdint.h>

enum hal_device {
	HAL_DEVICE_CLOSED,
	/* Linux may map it as it likes. */
	HAL_DEVICE_OPEN,
	/* Linux may read it, and asks the monitor to write. */
	HAL_DEVICE_PROXIED,
};

enum hal_device hal_soc_device_at(uint32_t physical);

/* Which bits of a proxied register are Linux's. */
uint32_t hal_soc_writable_bits(uint32_t physical);

/*
 * At the handover: write-protects kernel text, closes the devices that Linux
 * needed only to boot, and locks all that does the guarding until reset.
 */
void hal_soc_lock_down(uint32_t text_start, uint32_t text_end);

/* Not in a release. If r0 and r1 are a call of abi/probe.h, puts its answer in r1. */
bool hal_soc_probe(uint32_t r0, uint32_t *r1);

/* Whether the boot ROM enforces its check of U-Boot. It needs the starter to have run. */
bool hal_soc_is_closed(void);

#endif
