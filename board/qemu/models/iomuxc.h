/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pin controller: its general-purpose registers steer other units. */
#ifndef HW_RUSHMORE_IOMUXC_H
#define HW_RUSHMORE_IOMUXC_H

#include "hw/sysbus.h"

#define TYPE_IMX6_IOMUXC "imx6-iomuxc"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Iomuxc, IMX6_IOMUXC)

/* GPIO outputs: "tzasc-enable" and "tzasc-boot-lock", two of each. */
struct Imx6Iomuxc {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	qemu_irq tzasc_enable[2];
	qemu_irq tzasc_boot_lock[2];

	uint32_t regs[0x1000 / 4];
};

bool iomuxc_debug_enabled(const Imx6Iomuxc *s);
bool iomuxc_lvds0_enabled(const Imx6Iomuxc *s);
bool iomuxc_lvds0_from_ipu1_di0(const Imx6Iomuxc *s);
bool iomuxc_lvds0_is_24_bit(const Imx6Iomuxc *s);

#endif
