/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Video data order adapter: copies a frame from macroblocks to NV12 rows. */
#ifndef HW_RUSHMORE_VDOA_H
#define HW_RUSHMORE_VDOA_H

#include "hw/sysbus.h"

#define TYPE_IMX6_VDOA "imx6-vdoa"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Vdoa, IMX6_VDOA)

struct Imx6Vdoa {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	qemu_irq irq;
	AddressSpace *dma;

	uint32_t regs[0x48 / 4];
};

#endif
