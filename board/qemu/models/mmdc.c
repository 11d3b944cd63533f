// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "access.h"
#include "mmdc.h"
#include "soc-device.h"

#define MMDC_MDCTL 0x000
/* One chip select, 14 row and 10 column bits, 64 bits wide: 1 GiB. */
#define MDCTL_1_GIB 0x831a0000

struct Imx6Mmdc {
	SysBusDevice parent_obj;
	MemoryRegion mmio;

	uint32_t regs[0x1000 / 4];
};

static uint64_t mmdc_read(void *opaque, hwaddr offset, unsigned size)
{
	return IMX6_MMDC(opaque)->regs[offset / 4];
}

static void mmdc_write(void *opaque, hwaddr offset, uint64_t value,
		       unsigned size)
{
	IMX6_MMDC(opaque)->regs[offset / 4] = value;
}

static const MemoryRegionOps mmdc_ops = {
	.read = mmdc_read,
	.write = mmdc_write,
	WORD_REGISTERS,
};

static void mmdc_reset(DeviceState *dev)
{
	Imx6Mmdc *s = IMX6_MMDC(dev);

	memset(s->regs, 0, sizeof(s->regs));
	s->regs[MMDC_MDCTL / 4] = MDCTL_1_GIB;
}

static void mmdc_init(Object *obj)
{
	Imx6Mmdc *s = IMX6_MMDC(obj);

	memory_region_init_io(&s->mmio, obj, &mmdc_ops, s, TYPE_IMX6_MMDC,
			      sizeof(s->regs));
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_MMDC, Imx6Mmdc, mmdc_init, mmdc_reset)
