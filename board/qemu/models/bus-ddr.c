// SPDX-License-Identifier: GPL-2.0-or-later
/* Covers the parts of a view's DDR that the TZASC restricts. */
#include "qemu/osdep.h"
#include "bus.h"
#include "denials.h"

/* A region whose offset 0 is the bus address @base. */
typedef struct CheckedRegion {
	MemoryRegion region;
	const BusView *view;
	hwaddr base;
} CheckedRegion;

/* Movable windows onto one region. Spare ones are kept, disabled. */
typedef struct CoverSet {
	MemoryRegion *target;
	GPtrArray *covers;
	unsigned used;
} CoverSet;

struct DdrFilter {
	CheckedRegion checked;
	MemoryRegion read_only;
	CheckedRegion read_only_copies[DDR_COPIES];
	CoverSet unreadable_covers;
	CoverSet read_only_covers;
};

unsigned bus_ddr_rights(const BusView *view, hwaddr addr, hwaddr *end)
{
	unsigned rights = RIGHT_ALL;

	for (int i = 0; i < TZASC_COUNT; i++)
		rights &= tzc380_rights(view->bus->tzasc[i], view->secure, addr,
					end);
	return rights;
}

/* Returns whether the access may go ahead; if not, sets the bus response. */
static bool admit(const BusView *view, const BusAccess *access,
		  MemTxResult *response)
{
	bool admitted = true;

	*response = MEMTX_OK;
	for (int i = 0; i < TZASC_COUNT; i++) {
		Tzc380 *tzasc = view->bus->tzasc[i];
		hwaddr end = BUS_SIZE;

		if (tzc380_rights(tzasc, access->secure, access->addr, &end) &
		    access_right(access))
			continue;
		*response |= tzc380_fail(tzasc, access);
		admitted = false;
	}
	if (!admitted)
		denials_count(UNIT_TZASC, access);
	return admitted;
}

bool bus_ddr_check_read(const BusView *view, hwaddr addr, hwaddr size)
{
	hwaddr limit = MIN(addr + size, BUS_SIZE);

	for (addr = MAX(addr, DDR_BASE); addr < limit;) {
		BusAccess access = bus_view_access(
			view, addr, MEMTXATTRS_UNSPECIFIED, false);
		MemTxResult response;
		hwaddr end = limit;

		if (!admit(view, &access, &response))
			return false;
		bus_ddr_rights(view, addr, &end);
		addr = end;
	}
	return true;
}

static MemTxResult checked_access(const CheckedRegion *checked, hwaddr offset,
				  uint64_t *value, unsigned size,
				  MemTxAttrs attrs, bool write)
{
	BusAccess access = bus_view_access(
		checked->view, checked->base + offset, attrs, write);
	MemTxResult response;

	if (!admit(checked->view, &access, &response))
		return response;
	return bus_forward(&access, value, size);
}

static MemTxResult checked_read(void *opaque, hwaddr offset, uint64_t *value,
				unsigned size, MemTxAttrs attrs)
{
	*value = 0;
	return checked_access(opaque, offset, value, size, attrs, false);
}

static MemTxResult checked_write(void *opaque, hwaddr offset, uint64_t value,
				 unsigned size, MemTxAttrs attrs)
{
	return checked_access(opaque, offset, &value, size, attrs, true);
}

static const MemoryRegionOps checked_ops = {
	.read_with_attrs = checked_read,
	.write_with_attrs = checked_write,
	ANY_ACCESS,
};

static void checked_init(CheckedRegion *checked, const BusView *view,
			 hwaddr base, hwaddr size)
{
	/*
	 * DMA takes a reference on the owner of the region that it maps, and
	 * drops one on the owner of the RAM behind it: they must be the same.
	 */
	Object *owner = memory_region_owner(view->bus->ddr);

	checked->view = view;
	checked->base = base;
	memory_region_init_io(&checked->region, owner, &checked_ops, checked,
			      "tzasc", size);
}

/*
 * A ROM device reads straight from its RAM block and sends writes to its ops.
 * Lending it the DDR's own block keeps reads, fetches and table walks at full
 * speed. It also keeps one identity for each page, so that a write through any
 * other view discards the code translated through this one.
 */
static void read_only_copy_init(DdrFilter *filter, const BusView *view,
				unsigned copy)
{
	CheckedRegion *checked = &filter->read_only_copies[copy];
	hwaddr base = DDR_BASE + copy * DDR_SIZE;

	checked_init(checked, view, base, DDR_SIZE);
	checked->region.rom_device = true;
	checked->region.ram_block = view->bus->ddr->ram_block;
	memory_region_add_subregion(&filter->read_only, base, &checked->region);
}

void bus_ddr_init(BusView *view)
{
	DdrFilter *filter = g_new0(DdrFilter, 1);

	checked_init(&filter->checked, view, 0, BUS_SIZE);
	memory_region_init(&filter->read_only, view->bus->owner,
			   "ddr-read-only", BUS_SIZE);
	for (unsigned copy = 0; copy < DDR_COPIES; copy++)
		read_only_copy_init(filter, view, copy);
	filter->unreadable_covers.target = &filter->checked.region;
	filter->unreadable_covers.covers = g_ptr_array_new();
	filter->read_only_covers.target = &filter->read_only;
	filter->read_only_covers.covers = g_ptr_array_new();
	view->ddr_filter = filter;
}

static void cover(BusView *view, CoverSet *set, hwaddr start, hwaddr end)
{
	MemoryRegion *window;

	if (set->used == set->covers->len) {
		window = g_new0(MemoryRegion, 1);
		memory_region_init_alias(window, view->bus->owner, "ddr-cover",
					 set->target, 0, 0);
		memory_region_add_subregion_overlap(&view->root, 0, window, 1);
		g_ptr_array_add(set->covers, window);
	}
	window = g_ptr_array_index(set->covers, set->used++);
	/* Setting an offset always rebuilds the views, so skip a no-op. */
	if (window->alias_offset != start)
		memory_region_set_alias_offset(window, start);
	memory_region_set_address(window, start);
	memory_region_set_size(window, end - start);
	memory_region_set_enabled(window, true);
}

static void disable_spare_covers(CoverSet *set)
{
	for (unsigned i = set->used; i < set->covers->len; i++)
		memory_region_set_enabled(g_ptr_array_index(set->covers, i),
					  false);
}

void bus_ddr_update(BusView *view)
{
	DdrFilter *filter = view->ddr_filter;

	filter->unreadable_covers.used = filter->read_only_covers.used = 0;
	for (hwaddr start = DDR_BASE; start < BUS_SIZE;) {
		hwaddr end = BUS_SIZE;
		unsigned rights = bus_ddr_rights(view, start, &end);

		if (rights == RIGHT_READ)
			cover(view, &filter->read_only_covers, start, end);
		else if (rights != RIGHT_ALL)
			cover(view, &filter->unreadable_covers, start, end);
		start = end;
	}
	disable_spare_covers(&filter->unreadable_covers);
	disable_spare_covers(&filter->read_only_covers);
}
