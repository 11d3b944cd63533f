// SPDX-License-Identifier: GPL-2.0-or-later
/* Covers the slaves in a view that the CSU restricts. */
#include "qemu/osdep.h"
#include "bus.h"
#include "denials.h"

struct SlaveGuard {
	MemoryRegion region;
	const BusView *view;
	const CsuSlave *slave;
};

static unsigned guard_rights(const SlaveGuard *guard, bool user)
{
	return csu_rights(guard->view->bus->csu, guard->slave->field,
			  guard->view->secure, user);
}

static MemTxResult guard_access(const SlaveGuard *guard, hwaddr offset,
				uint64_t *value, unsigned size,
				MemTxAttrs attrs, bool write)
{
	BusAccess access = bus_view_access(
		guard->view, guard->slave->base + offset, attrs, write);

	if (guard_rights(guard, access.user) & access_right(&access))
		return bus_forward(&access, value, size);
	denials_count(UNIT_CSU, &access);
	return MEMTX_ERROR;
}

static MemTxResult guard_read(void *opaque, hwaddr offset, uint64_t *value,
			      unsigned size, MemTxAttrs attrs)
{
	*value = 0;
	return guard_access(opaque, offset, value, size, attrs, false);
}

static MemTxResult guard_write(void *opaque, hwaddr offset, uint64_t value,
			       unsigned size, MemTxAttrs attrs)
{
	return guard_access(opaque, offset, &value, size, attrs, true);
}

static const MemoryRegionOps guard_ops = {
	.read_with_attrs = guard_read,
	.write_with_attrs = guard_write,
	ANY_ACCESS,
};

void bus_slaves_init(BusView *view)
{
	view->guards = g_new0(SlaveGuard, csu_slave_count);
	for (size_t i = 0; i < csu_slave_count; i++) {
		SlaveGuard *guard = &view->guards[i];
		const CsuSlave *slave = &csu_slaves[i];

		guard->view = view;
		guard->slave = slave;
		memory_region_init_io(&guard->region, view->bus->owner,
				      &guard_ops, guard, slave->name,
				      slave->size);
		memory_region_add_subregion_overlap(&view->root, slave->base,
						    &guard->region, 1);
	}
}

/*
 * QEMU's DMA carries no attributes, so its guards always stay, to tell the
 * slave which world is asking.
 */
static bool guard_is_needed(const SlaveGuard *guard)
{
	return guard->view->dma || guard_rights(guard, true) != RIGHT_ALL ||
	       guard_rights(guard, false) != RIGHT_ALL;
}

void bus_slaves_update(BusView *view)
{
	for (size_t i = 0; i < csu_slave_count; i++)
		memory_region_set_enabled(&view->guards[i].region,
					  guard_is_needed(&view->guards[i]));
}
