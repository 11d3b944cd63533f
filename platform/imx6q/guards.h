/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef RUSHMORE_PLATFORM_H
#define RUSHMORE_PLATFORM_H

#include <stdint.h>

/* Our patches call these three. The first two run in monitor mode. */
void world_enter_secure(void);
void world_leave_secure(void);
void platform_before_halt(void);

/* Where a core waits for ever. */
void platform_park(void);

void csu_configure(void);
void csu_close_boot_devices(void);
void csu_lock(void);

void tzasc_configure(void);
void tzasc_protect_text(uint32_t start, uint32_t end);
void tzasc_lock(void);

#endif
