/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The L2 controller's maintenance registers. QEMU's own model has the rest. */
#ifndef HW_RUSHMORE_L2C310_H
#define HW_RUSHMORE_L2C310_H

#define TYPE_L2C310_OPERATIONS "l2c310-operations"
#define L2C310_OPERATIONS_OFFSET 0x700

#endif
