/* SPDX-License-Identifier: GPL-2.0 */
/* A shielded thread's shadow has only these made-up registers. Assembly includes this. */
#ifndef RUSHMORE_SHADOW_H
#define RUSHMORE_SHADOW_H

/* Its pc. Its r0 is a result, and its r8 says that a signal has been left for it. */
#define SHADOW_PC 0x100

#endif
