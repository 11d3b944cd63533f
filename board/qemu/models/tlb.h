/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each core's TLB, which forgets only what it is told to. */
#ifndef HW_RUSHMORE_TLB_H
#define HW_RUSHMORE_TLB_H

#include "cpu.h"

void tlb_attach(ARMCPU *cpu);

/* Whether the core's present world reaches @address through the caches. */
bool tlb_maps_cached(CPUARMState *env, uint32_t address);

#endif
