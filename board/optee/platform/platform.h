/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef RUSHMORE_PLATFORM_H
#define RUSHMORE_PLATFORM_H

#include <stdint.h>

void csu_configure(void);
void csu_close_boot_devices(void);
void csu_lock(void);

void tzasc_configure(void);
void tzasc_protect_text(uint32_t start, uint32_t end);
void tzasc_lock(void);

#endif
