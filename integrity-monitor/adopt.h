/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef IM_ADOPT_H
#define IM_ADOPT_H

#include <integrity/mmu.h>

/*
 * Protects and scans the kernel's text, and builds the monitor's tables from
 * the upper half of Linux's at `linux_l1`. On a refusal, `address` says where.
 */
uint32_t im_adopt(const struct im_kernel *kernel, uint32_t linux_l1,
		  uint32_t *address);

/* space.c: moves this core from Linux's tables to the monitor's, in space 0. */
void im_load_tables(void);

#endif
