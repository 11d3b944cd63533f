/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The access control of the Cortex-A9's snoop control unit, which QEMU lacks.
 * It stands in front of QEMU's SCU, global timer and private timers.
 */
#ifndef HW_RUSHMORE_SCU_ACCESS_H
#define HW_RUSHMORE_SCU_ACCESS_H

#include "hw/cpu/a9mpcore.h"

#define TYPE_A9_SCU_ACCESS "a9-scu-access"
OBJECT_DECLARE_SIMPLE_TYPE(A9ScuAccess, A9_SCU_ACCESS)

void scu_access_attach(A9ScuAccess *s, A9MPPrivState *mpcore);

#endif
