// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "access.h"
#include "ocotp.h"
#include "soc-device.h"

#define OCOTP_CFG0 0x410
#define OCOTP_CFG1 0x420
#define OCOTP_CFG5 0x460
#define SEC_CONFIG_CLOSED 2

static uint64_t ocotp_read(void *opaque, hwaddr offset, unsigned size)
{
	const Imx6Ocotp *s = opaque;

	switch (offset) {
	case OCOTP_CFG0:
		return (uint32_t)ldl_le_p(s->unique_id);
	case OCOTP_CFG1:
		return (uint32_t)ldl_le_p(s->unique_id + 4);
	case OCOTP_CFG5:
		return s->is_closed ? SEC_CONFIG_CLOSED : 0;
	default:
		return 0;
	}
}

static void ocotp_write(void *opaque, hwaddr offset, uint64_t value,
			unsigned size)
{
	qemu_log_mask(LOG_UNIMP,
		      "ocotp: ignored a write at 0x%" HWADDR_PRIx "\n", offset);
}

static const MemoryRegionOps ocotp_ops = {
	.read = ocotp_read,
	.write = ocotp_write,
	WORD_REGISTERS,
};

static void ocotp_reset(DeviceState *dev)
{
	Imx6Ocotp *s = IMX6_OCOTP(dev);

	device_secret_derive(s->secret, "unique-id", s->unique_id);
}

static void ocotp_init(Object *obj)
{
	Imx6Ocotp *s = IMX6_OCOTP(obj);

	memory_region_init_io(&s->mmio, obj, &ocotp_ops, s, TYPE_IMX6_OCOTP,
			      0x1000);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_OCOTP, Imx6Ocotp, ocotp_init, ocotp_reset)
