/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Everything that the patched upstream files call. */
#ifndef HW_RUSHMORE_HOOKS_H
#define HW_RUSHMORE_HOOKS_H

#include "hw/core/cpu.h"

void imx6_hook_machine_class(MachineClass *mc);
void imx6_hook_before_soc(MachineState *machine, DeviceState *soc);
void imx6_hook_after_soc(MachineState *machine, DeviceState *soc);

AddressSpace *imx6_hook_enet_dma(void);
void imx6_hook_enet_checksum(uint8_t *frame, size_t size);
bool imx6_hook_debug_enabled(void);
uint32_t imx6_hook_private_timer_hz(uint32_t control);
uint32_t imx6_hook_shortest_alarm_ns(void);
/* With the first byte of a burst as it starts, and with -1 as it ends. */
void imx6_hook_spi_burst(DeviceState *controller, unsigned line, int command);
void imx6_hook_usdhc_control(DeviceState *usdhc, uint32_t written);
void imx6_hook_wait_for_event(void);

/* Returns whether the error has been left pending, and so is dealt with. */
bool imx6_hook_post_bus_error(CPUState *cpu, MMUAccessType type);
/* After a translation, and before QEMU's own TLB takes it. */
void imx6_hook_access(CPUState *cpu, CPUTLBEntryFull *entry, vaddr address,
		      MMUAccessType type, int size);

/* One walk of the short-descriptor tables. */
typedef struct TlbWalk {
	CPUState *cpu;
	bool secure;
	bool is_debug;
	uint32_t address;
	uint8_t asid;
	uint32_t generation;
	bool hit;
	unsigned level;
	uint32_t descriptors[2];
} TlbWalk;

TlbWalk imx6_hook_walk_begin(CPUState *cpu, bool secure, uint32_t address,
			     bool is_debug);
/* Takes the descriptor that is at @place now, and returns the one to use. */
uint32_t imx6_hook_walk_step(TlbWalk *walk, hwaddr place, uint32_t descriptor);

#endif
