// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "denials.h"
#include "scu-access.h"
#include "soc-device.h"

#define SCU_INVALIDATE 0x0c
#define SCU_DIAGNOSTIC 0x30
#define SCU_SAC 0x50
#define SCU_SNSAC 0x54
#define SAC_MASK 0x00f
#define SNSAC_MASK 0xfff

/* Where each group's four bits, one for each core, start in SNSAC. */
typedef enum Group {
	GROUP_SCU = 0,
	GROUP_PRIVATE_TIMERS = 4,
	GROUP_GLOBAL_TIMER = 8,
} Group;

typedef struct Guard {
	MemoryRegion region;
	A9ScuAccess *scu;
	MemoryRegion *target;
	Group group;
} Guard;

struct A9ScuAccess {
	SysBusDevice parent_obj;

	uint32_t diagnostic;
	uint32_t sac;
	uint32_t snsac;
};

static bool permits(const Guard *guard, hwaddr offset, const BusAccess *access)
{
	const A9ScuAccess *s = guard->scu;
	unsigned core = current_cpu ? current_cpu->cpu_index : 0;
	bool world_allowed =
		access->secure || s->snsac & BIT(guard->group + core);

	if (guard->group != GROUP_SCU)
		return world_allowed;
	if (!access->write)
		return true;
	if (!access->secure &&
	    (offset == SCU_SNSAC || offset == SCU_INVALIDATE))
		return false;
	return world_allowed && s->sac & BIT(core);
}

static bool admit(const Guard *guard, hwaddr offset, MemTxAttrs attrs,
		  bool write)
{
	const MemoryRegion *region = &guard->region;
	BusAccess access = {
		.addr = region->container->addr + region->addr + offset,
		.secure = attrs_are_secure(attrs),
		.write = write,
	};

	if (permits(guard, offset, &access))
		return true;
	denials_count(UNIT_SCU, &access);
	return false;
}

static MemTxResult guard_read(void *opaque, hwaddr offset, uint64_t *value,
			      unsigned size, MemTxAttrs attrs)
{
	const Guard *guard = opaque;

	if (!admit(guard, offset, attrs, false))
		*value = 0;
	else if (guard->group == GROUP_SCU && offset == SCU_DIAGNOSTIC)
		*value = guard->scu->diagnostic;
	else if (guard->group == GROUP_SCU && offset == SCU_SAC)
		*value = guard->scu->sac;
	else if (guard->group == GROUP_SCU && offset == SCU_SNSAC)
		*value = guard->scu->snsac;
	else
		return memory_region_dispatch_read(guard->target, offset, value,
						   size_memop(size) | MO_LE,
						   attrs);
	return MEMTX_OK;
}

static MemTxResult guard_write(void *opaque, hwaddr offset, uint64_t value,
			       unsigned size, MemTxAttrs attrs)
{
	const Guard *guard = opaque;

	if (!admit(guard, offset, attrs, true))
		return MEMTX_OK;
	if (guard->group == GROUP_SCU && offset == SCU_DIAGNOSTIC)
		guard->scu->diagnostic = value & 1;
	else if (guard->group == GROUP_SCU && offset == SCU_SAC)
		guard->scu->sac = value & SAC_MASK;
	else if (guard->group == GROUP_SCU && offset == SCU_SNSAC)
		guard->scu->snsac = value & SNSAC_MASK;
	else
		return memory_region_dispatch_write(
			guard->target, offset, value, size_memop(size) | MO_LE,
			attrs);
	return MEMTX_OK;
}

static const MemoryRegionOps guard_ops = {
	.read_with_attrs = guard_read,
	.write_with_attrs = guard_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
};

static void add_guard(A9ScuAccess *s, void *device, Group group)
{
	MemoryRegion *target = sysbus_mmio_get_region(device, 0);
	Guard *guard = g_new0(Guard, 1);

	guard->scu = s;
	guard->target = target;
	guard->group = group;
	memory_region_init_io(&guard->region, OBJECT(s), &guard_ops, guard,
			      TYPE_A9_SCU_ACCESS, memory_region_size(target));
	memory_region_add_subregion_overlap(target->container, target->addr,
					    &guard->region, 1);
}

void scu_access_attach(A9ScuAccess *s, A9MPPrivState *mpcore)
{
	add_guard(s, &mpcore->scu, GROUP_SCU);
	add_guard(s, &mpcore->gtimer, GROUP_GLOBAL_TIMER);
	add_guard(s, &mpcore->mptimer, GROUP_PRIVATE_TIMERS);
	add_guard(s, &mpcore->wdt, GROUP_PRIVATE_TIMERS);
}

static void scu_access_reset(DeviceState *dev)
{
	A9ScuAccess *s = A9_SCU_ACCESS(dev);

	s->diagnostic = 0;
	s->sac = SAC_MASK;
	s->snsac = 0;
}

DEFINE_SOC_DEVICE(TYPE_A9_SCU_ACCESS, A9ScuAccess, NULL, scu_access_reset)
