/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a real Cortex-A9 does, and QEMU's does not. */
#ifndef HW_RUSHMORE_CORE_H
#define HW_RUSHMORE_CORE_H

#include "cpu.h"

/* What a part might get wrong, for a self-test to find. */
typedef struct CoreFaults {
	bool dacr_alias;
	bool stuck_diagnostic;
} CoreFaults;

void core_attach(ARMCPU *cpu, const CoreFaults *faults);

#endif
