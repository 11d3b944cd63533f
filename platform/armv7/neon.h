/* SPDX-License-Identifier: BSD-2-Clause */
/* What turns NEON on, for C and for assembly. */
#ifndef ARMV7_NEON_H
#define ARMV7_NEON_H

#define CPACR_ALL_OF_NEON 0x00f00000
#define FPEXC_EN (1 << 30)

#endif
