// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/registerfields.h"
#include "qemu/log.h"
#include "access.h"
#include "soc-device.h"
#include "vdoa.h"

REG32(VDOAC, 0x00)
REG32(VDOASRR, 0x04)
FIELD(VDOASRR, RESET, 0, 1)
FIELD(VDOASRR, START, 1, 1)
REG32(VDOAIE, 0x08)
REG32(VDOAIST, 0x0c)
FIELD(VDOAIST, DONE, 0, 1)
FIELD(VDOAIST, ERROR, 1, 1)
REG32(VDOAFP, 0x10)
FIELD(VDOAFP, WIDTH, 0, 14)
FIELD(VDOAFP, HEIGHT, 16, 13)
REG32(VDOAIEBA00, 0x14)
REG32(VDOASL, 0x2c)
FIELD(VDOASL, OUT_STRIDE, 0, 15)
FIELD(VDOASL, IN_STRIDE, 16, 14)
REG32(VDOAIUBO, 0x30)
REG32(VDOAVEBA0, 0x34)
REG32(VDOAVUBO, 0x40)
REG32(VDOASR, 0x44)
FIELD(VDOASR, WRITE_ERROR, 4, 1)

#define BLOCK_WIDTH 16
#define LUMA_BLOCK_HEIGHT 16
#define CHROMA_BLOCK_HEIGHT 8

static bool copy_block_row(Imx6Vdoa *s, uint32_t from, uint32_t to)
{
	uint8_t row[BLOCK_WIDTH];

	if (address_space_read(s->dma, from, MEMTXATTRS_UNSPECIFIED, row,
			       sizeof(row)))
		return false;
	if (address_space_write(s->dma, to, MEMTXATTRS_UNSPECIFIED, row,
				sizeof(row))) {
		s->regs[R_VDOASR] = R_VDOASR_WRITE_ERROR_MASK;
		return false;
	}
	return true;
}

static bool copy_plane(Imx6Vdoa *s, uint32_t from, uint32_t to, unsigned height,
		       unsigned block_height)
{
	unsigned width = FIELD_EX32(s->regs[R_VDOAFP], VDOAFP, WIDTH);
	unsigned in_stride = FIELD_EX32(s->regs[R_VDOASL], VDOASL, IN_STRIDE);
	unsigned out_stride = FIELD_EX32(s->regs[R_VDOASL], VDOASL, OUT_STRIDE);

	for (unsigned y = 0; y < height; y++) {
		unsigned in_block = y % block_height;
		uint32_t row = from + (y - in_block) * in_stride +
			       in_block * BLOCK_WIDTH;

		for (unsigned x = 0; x < width; x += BLOCK_WIDTH) {
			if (!copy_block_row(s, row + x * block_height,
					    to + y * out_stride + x))
				return false;
		}
	}
	return true;
}

static bool copy_frame(Imx6Vdoa *s)
{
	unsigned height = FIELD_EX32(s->regs[R_VDOAFP], VDOAFP, HEIGHT);
	uint32_t from = s->regs[R_VDOAVEBA0], to = s->regs[R_VDOAIEBA00];

	s->regs[R_VDOASR] = 0;
	if (s->regs[R_VDOAC]) {
		qemu_log_mask(LOG_UNIMP, "vdoa: only VDOAC = 0 is modelled\n");
		return false;
	}
	return copy_plane(s, from, to, height, LUMA_BLOCK_HEIGHT) &&
	       copy_plane(s, from + s->regs[R_VDOAVUBO],
			  to + s->regs[R_VDOAIUBO], height / 2,
			  CHROMA_BLOCK_HEIGHT);
}

static void vdoa_reset(DeviceState *dev)
{
	Imx6Vdoa *s = IMX6_VDOA(dev);

	memset(s->regs, 0, sizeof(s->regs));
	qemu_irq_lower(s->irq);
}

static uint64_t vdoa_read(void *opaque, hwaddr offset, unsigned size)
{
	return IMX6_VDOA(opaque)->regs[offset / 4];
}

static void vdoa_write(void *opaque, hwaddr offset, uint64_t value,
		       unsigned size)
{
	Imx6Vdoa *s = opaque;

	switch (offset) {
	case A_VDOASRR:
		if (value & R_VDOASRR_RESET_MASK)
			vdoa_reset(DEVICE(s));
		else if (value & R_VDOASRR_START_MASK)
			s->regs[R_VDOAIST] |= copy_frame(s) ?
						      R_VDOAIST_DONE_MASK :
						      R_VDOAIST_ERROR_MASK;
		break;
	case A_VDOAIST:
		s->regs[R_VDOAIST] &= ~value;
		break;
	case A_VDOASR:
		break;
	default:
		s->regs[offset / 4] = value;
	}
	qemu_set_irq(s->irq, !!(s->regs[R_VDOAIST] & s->regs[R_VDOAIE]));
}

static const MemoryRegionOps vdoa_ops = {
	.read = vdoa_read,
	.write = vdoa_write,
	WORD_REGISTERS,
};

static void vdoa_init(Object *obj)
{
	Imx6Vdoa *s = IMX6_VDOA(obj);

	memory_region_init_io(&s->mmio, obj, &vdoa_ops, s, TYPE_IMX6_VDOA,
			      sizeof(s->regs));
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	sysbus_init_irq(SYS_BUS_DEVICE(s), &s->irq);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_VDOA, Imx6Vdoa, vdoa_init, vdoa_reset)
