/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The interconnect. QEMU's system memory holds every slave, unfiltered, and
 * only the host uses it. Cores and DMA masters see it through a view, one for
 * each world, in which whatever the TZASC or the CSU restricts is covered by a
 * region that checks the access. What is allowed stays uncovered, and so fast.
 */
#ifndef HW_RUSHMORE_BUS_H
#define HW_RUSHMORE_BUS_H

#include "qemu/units.h"
#include "csu.h"
#include "tzc380.h"

#define DDR_BASE 0x10000000ULL
#define DDR_SIZE (1 * GiB)
#define BUS_SIZE (4 * GiB)
/* The DDR repeats up to the top of the bus; the last copy is cut short. */
#define DDR_COPIES DIV_ROUND_UP(BUS_SIZE - DDR_BASE, DDR_SIZE)
#define TZASC_COUNT 2

typedef struct Bus Bus;
typedef struct DdrFilter DdrFilter;
typedef struct SlaveGuard SlaveGuard;

typedef struct BusView {
	Bus *bus;
	bool dma;
	bool secure;
	MemoryRegion root;
	AddressSpace as;
	DdrFilter *ddr_filter;
	SlaveGuard *guards;
} BusView;

/* A DMA master's way onto the bus, in the world that CSU_SA gives it. */
typedef struct BusPort {
	Bus *bus;
	CsuMaster master;
	MemoryRegion root;
	MemoryRegion worlds[2];
	AddressSpace as;
} BusPort;

struct Bus {
	Object *owner;
	MemoryRegion *ddr;
	MemoryRegion *ocram;
	Tzc380 *tzasc[TZASC_COUNT];
	Imx6Csu *csu;

	Notifier rights_changed;
	BusView cpu_views[2]; /* indexed by "secure" */
	BusView dma_views[2];
	GSList *ports;
};

/* bus.c. The caller of bus_init() has filled in the first group of fields. */
void bus_init(Bus *bus);
BusPort *bus_add_port(Bus *bus, CsuMaster master);
const BusView *bus_port_view(const BusPort *port);
BusAccess bus_view_access(const BusView *view, hwaddr addr, MemTxAttrs attrs,
			  bool write);
/* Carries out an access that has passed its check. */
MemTxResult bus_forward(const BusAccess *access, uint64_t *value,
			unsigned size);

/* bus-ddr.c */
void bus_ddr_init(BusView *view);
void bus_ddr_update(BusView *view);
/* The view's rights at @addr. Lowers *@end to where they may next change. */
unsigned bus_ddr_rights(const BusView *view, hwaddr addr, hwaddr *end);
/* Has the TZASC judge a read of a whole range, without moving any data. */
bool bus_ddr_check_read(const BusView *view, hwaddr addr, hwaddr size);

/* bus-slaves.c */
void bus_slaves_init(BusView *view);
void bus_slaves_update(BusView *view);

/* bus-peek.c: reads of RAM that leave no trace. What is denied reads as 0. */
void bus_peek(const BusView *view, hwaddr addr, uint8_t *buf, hwaddr size);
void bus_dump_ram(const BusView *view, const char *path, Error **errp);

#endif
