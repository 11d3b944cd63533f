// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/registerfields.h"
#include "access.h"
#include "iomuxc.h"
#include "soc-device.h"

REG32(GPR2, 0x08)
FIELD(GPR2, CH0_MODE, 0, 2)
FIELD(GPR2, CH0_24_BIT, 5, 1)
REG32(GPR3, 0x0c)
FIELD(GPR3, LVDS0_MUX, 6, 2)
FIELD(GPR3, TZASC_BOOT_LOCK, 11, 2)
REG32(GPR9, 0x24)
FIELD(GPR9, TZASC_ENABLE, 0, 2)
REG32(GPR10, 0x28)
FIELD(GPR10, DBG_EN, 13, 1)
FIELD(GPR10, LOCKS, 16, 14)

#define CH0_MODE_DI0 1
#define LVDS_MUX_IPU1_DI0 0
#define GPR10_RESET 0x00003800

bool iomuxc_debug_enabled(const Imx6Iomuxc *s)
{
	/* The cores ask without the big QEMU lock. */
	return qatomic_read(&s->regs[R_GPR10]) & R_GPR10_DBG_EN_MASK;
}

bool iomuxc_lvds0_enabled(const Imx6Iomuxc *s)
{
	return FIELD_EX32(s->regs[R_GPR2], GPR2, CH0_MODE) == CH0_MODE_DI0;
}

bool iomuxc_lvds0_from_ipu1_di0(const Imx6Iomuxc *s)
{
	return FIELD_EX32(s->regs[R_GPR3], GPR3, LVDS0_MUX) ==
	       LVDS_MUX_IPU1_DI0;
}

bool iomuxc_lvds0_is_24_bit(const Imx6Iomuxc *s)
{
	return s->regs[R_GPR2] & R_GPR2_CH0_24_BIT_MASK;
}

static void drive_tzasc(Imx6Iomuxc *s)
{
	unsigned enable = FIELD_EX32(s->regs[R_GPR9], GPR9, TZASC_ENABLE);
	unsigned lock = FIELD_EX32(s->regs[R_GPR3], GPR3, TZASC_BOOT_LOCK);

	for (int i = 0; i < 2; i++) {
		qemu_set_irq(s->tzasc_enable[i], enable >> i & 1);
		qemu_set_irq(s->tzasc_boot_lock[i], lock >> i & 1);
	}
}

/* The bits that keep their value until reset. */
static uint32_t frozen_bits(hwaddr offset, uint32_t value)
{
	uint32_t locks;

	switch (offset) {
	case A_GPR3:
		return value & R_GPR3_TZASC_BOOT_LOCK_MASK;
	case A_GPR9:
		return value & R_GPR9_TZASC_ENABLE_MASK;
	case A_GPR10:
		locks = value & R_GPR10_LOCKS_MASK;
		return locks | locks >> R_GPR10_LOCKS_SHIFT;
	default:
		return 0;
	}
}

static uint64_t iomuxc_read(void *opaque, hwaddr offset, unsigned size)
{
	return IMX6_IOMUXC(opaque)->regs[offset / 4];
}

static void iomuxc_write(void *opaque, hwaddr offset, uint64_t value,
			 unsigned size)
{
	Imx6Iomuxc *s = opaque;
	uint32_t *reg = &s->regs[offset / 4];
	uint32_t frozen = frozen_bits(offset, *reg);

	qatomic_set(reg, (*reg & frozen) | (value & ~frozen));
	if (offset == A_GPR3 || offset == A_GPR9)
		drive_tzasc(s);
}

static const MemoryRegionOps iomuxc_ops = {
	.read = iomuxc_read,
	.write = iomuxc_write,
	WORD_REGISTERS,
};

static void iomuxc_reset(DeviceState *dev)
{
	Imx6Iomuxc *s = IMX6_IOMUXC(dev);

	memset(s->regs, 0, sizeof(s->regs));
	s->regs[R_GPR10] = GPR10_RESET;
	drive_tzasc(s);
}

static void iomuxc_init(Object *obj)
{
	Imx6Iomuxc *s = IMX6_IOMUXC(obj);

	memory_region_init_io(&s->mmio, obj, &iomuxc_ops, s, TYPE_IMX6_IOMUXC,
			      sizeof(s->regs));
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	qdev_init_gpio_out_named(DEVICE(s), s->tzasc_enable, "tzasc-enable", 2);
	qdev_init_gpio_out_named(DEVICE(s), s->tzasc_boot_lock,
				 "tzasc-boot-lock", 2);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_IOMUXC, Imx6Iomuxc, iomuxc_init, iomuxc_reset)
