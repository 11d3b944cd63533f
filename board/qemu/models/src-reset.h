/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reset controller's line to IPU1, which QEMU only pretends to pulse. */
#ifndef HW_RUSHMORE_SRC_RESET_H
#define HW_RUSHMORE_SRC_RESET_H

#include "hw/misc/imx6_src.h"

void src_connect_ipu1_reset(IMX6SRCState *src, DeviceState *ipu);

#endif
