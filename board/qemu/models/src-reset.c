// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "access.h"
#include "src-reset.h"

/* Stands in front of the control register, which is the first. */
typedef struct ResetLine {
	MemoryRegion region;
	MemoryRegion *src;
	DeviceState *ipu;
} ResetLine;

static MemTxResult control_read(void *opaque, hwaddr offset, uint64_t *value,
				unsigned size, MemTxAttrs attrs)
{
	const ResetLine *line = opaque;

	return memory_region_dispatch_read(line->src, offset, value, MO_LEUL,
					   attrs);
}

static MemTxResult control_write(void *opaque, hwaddr offset, uint64_t value,
				 unsigned size, MemTxAttrs attrs)
{
	const ResetLine *line = opaque;

	if (value & BIT(SW_IPU1_RST_SHIFT))
		device_cold_reset(line->ipu);
	return memory_region_dispatch_write(line->src, offset, value, MO_LEUL,
					    attrs);
}

static const MemoryRegionOps control_ops = {
	.read_with_attrs = control_read,
	.write_with_attrs = control_write,
	WORD_REGISTERS,
};

void src_connect_ipu1_reset(IMX6SRCState *src, DeviceState *ipu)
{
	ResetLine *line = g_new0(ResetLine, 1);

	line->src = &src->iomem;
	line->ipu = ipu;
	memory_region_init_io(&line->region, OBJECT(ipu), &control_ops, line,
			      "src-control", sizeof(uint32_t));
	memory_region_add_subregion_overlap(src->iomem.container,
					    src->iomem.addr, &line->region, 1);
}
