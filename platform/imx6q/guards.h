/* SPDX-License-Identifier: BSD-2-Clause */
/* The SoC's two firewalls: one for devices, and one for DRAM. */
#ifndef IMX6Q_GUARDS_H
#define IMX6Q_GUARDS_H

#include <stdint.h>

void csu_configure(void);
void csu_close_boot_devices(void);
void csu_lock(void);

void tzasc_configure(void);
void tzasc_protect_text(uint32_t start, uint32_t end);
void tzasc_lock(void);

#endif
