/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arm TZC-380 address space controller: registers and the rights they give. */
#ifndef HW_RUSHMORE_TZC380_H
#define HW_RUSHMORE_TZC380_H

#include "hw/sysbus.h"
#include "access.h"

#define TYPE_TZC380 "tzc380"
OBJECT_DECLARE_SIMPLE_TYPE(Tzc380, TZC380)

#define TZC380_REGIONS 16

typedef struct Tzc380Region {
	uint32_t base;
	uint32_t attributes;
} Tzc380Region;

/* GPIO inputs: "enable" (low is bypass) and "boot-lock". */
struct Tzc380 {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	qemu_irq irq;
	Notifier *rights_changed;

	bool enabled;
	bool boot_locked;
	uint32_t action;
	uint32_t lockdown_range;
	uint32_t lockdown_select;
	uint32_t int_status;
	uint32_t fail_address;
	uint32_t fail_control;
	uint32_t speculation;
	uint32_t inversion;
	Tzc380Region regions[TZC380_REGIONS];
};

/* A world's rights at @addr. Lowers *@end to where they may next change. */
unsigned tzc380_rights(const Tzc380 *s, bool secure, hwaddr addr, hwaddr *end);

/* Records a denied access, and gives the bus response. */
MemTxResult tzc380_fail(Tzc380 *s, const BusAccess *access);

#endif
