// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/arm/fsl-imx6.h"
#include "bus.h"

/* The machine maps the first copy itself. */
static void map_ddr_aliases(Bus *bus)
{
	for (unsigned copy = 1; copy < DDR_COPIES; copy++) {
		MemoryRegion *alias = g_new0(MemoryRegion, 1);
		hwaddr base = DDR_BASE + copy * DDR_SIZE;

		memory_region_init_alias(alias, bus->owner, "ddr-alias",
					 bus->ddr, 0,
					 MIN(DDR_SIZE, BUS_SIZE - base));
		memory_region_add_subregion(get_system_memory(), base, alias);
	}
}

static void map_window(BusView *view, hwaddr start, hwaddr end)
{
	MemoryRegion *window = g_new0(MemoryRegion, 1);

	memory_region_init_alias(window, view->bus->owner, "unfiltered",
				 get_system_memory(), start, end - start);
	memory_region_add_subregion(&view->root, start, window);
}

static void view_init(BusView *view, Bus *bus, bool dma, bool secure)
{
	g_autofree char *name = g_strdup_printf(
		"%s-%s", dma ? "dma" : "cpu", secure ? "secure" : "nonsecure");

	view->bus = bus;
	view->dma = dma;
	view->secure = secure;
	memory_region_init(&view->root, bus->owner, name, BUS_SIZE);
	if (dma) {
		/* The SCU, the GIC and the L2 controller are the cores' own. */
		map_window(view, 0, FSL_IMX6_A9MPCORE_ADDR);
		map_window(view, FSL_IMX6_PL310_ADDR + FSL_IMX6_PL310_SIZE,
			   BUS_SIZE);
	} else {
		map_window(view, 0, BUS_SIZE);
	}
	bus_ddr_init(view);
	bus_slaves_init(view);
	address_space_init(&view->as, &view->root, name);
}

static void view_update(BusView *view)
{
	bus_ddr_update(view);
	bus_slaves_update(view);
}

const BusView *bus_port_view(const BusPort *port)
{
	Bus *bus = port->bus;

	return &bus->dma_views[csu_master_is_secure(bus->csu, port->master)];
}

static void port_update(void *data, void *unused)
{
	BusPort *port = data;
	bool secure = bus_port_view(port)->secure;

	memory_region_set_enabled(&port->worlds[secure], true);
	memory_region_set_enabled(&port->worlds[!secure], false);
}

static void rights_changed(Notifier *notifier, void *unit)
{
	Bus *bus = container_of(notifier, Bus, rights_changed);

	memory_region_transaction_begin();
	for (int secure = 0; secure < 2; secure++) {
		view_update(&bus->cpu_views[secure]);
		view_update(&bus->dma_views[secure]);
	}
	g_slist_foreach(bus->ports, port_update, NULL);
	memory_region_transaction_commit();
}

void bus_init(Bus *bus)
{
	map_ddr_aliases(bus);
	for (int secure = 0; secure < 2; secure++) {
		view_init(&bus->cpu_views[secure], bus, false, secure);
		view_init(&bus->dma_views[secure], bus, true, secure);
	}
	bus->rights_changed.notify = rights_changed;
	bus->csu->rights_changed = &bus->rights_changed;
	for (int i = 0; i < TZASC_COUNT; i++)
		bus->tzasc[i]->rights_changed = &bus->rights_changed;
}

BusPort *bus_add_port(Bus *bus, CsuMaster master)
{
	g_autofree char *name = g_strdup_printf("master-%u", master);
	BusPort *port = g_new0(BusPort, 1);

	port->bus = bus;
	port->master = master;
	memory_region_init(&port->root, bus->owner, name, BUS_SIZE);
	for (int secure = 0; secure < 2; secure++) {
		memory_region_init_alias(&port->worlds[secure], bus->owner,
					 "world", &bus->dma_views[secure].root,
					 0, BUS_SIZE);
		memory_region_add_subregion_overlap(
			&port->root, 0, &port->worlds[secure], secure);
	}
	address_space_init(&port->as, &port->root, name);
	bus->ports = g_slist_prepend(bus->ports, port);
	return port;
}

BusAccess bus_view_access(const BusView *view, hwaddr addr, MemTxAttrs attrs,
			  bool write)
{
	return (BusAccess){
		.addr = addr,
		.secure = view->secure,
		.user = view->dma || attrs.user,
		.write = write,
		.dma = view->dma,
	};
}

MemTxResult bus_forward(const BusAccess *access, uint64_t *value, unsigned size)
{
	MemTxAttrs attrs = {
		.secure = access->secure,
		.user = access->user,
		.requester_id = access->dma ? REQUESTER_DMA : 0,
	};
	uint64_t bytes = access->write ? cpu_to_le64(*value) : 0;
	MemTxResult result =
		address_space_rw(&address_space_memory, access->addr, attrs,
				 &bytes, size, access->write);

	*value = le64_to_cpu(bytes);
	return result;
}
