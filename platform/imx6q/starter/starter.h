/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The starter sets up the path from memory to the panel, and the drivers' buses. It runs
 * once, in the sandbox, before Linux does, and takes no input.
 */
#ifndef STARTER_H
#define STARTER_H

#include <abi/module.h>
#include <imx6q/backdrop.h>
#include <imx6q/devices.h>

#define BIT32(n) (1U << (n))
#define GENMASK_32(high, low) ((~0U >> (31 - (high))) & (~0U << (low)))
#define SHIFT_U32(value, by) ((uint32_t)(value) << (by))

/* Where hal_devices puts the first peripheral bus, and IPU1. */
#define PERIPHERAL(physical) (RM_MODULE_REGISTERS(0) + ((physical)-IMX6_AIPS1))
#define IPU RM_MODULE_REGISTERS(1)

#define IPU_IDMAC 0x008000
#define IPU_DI0 0x040000
#define IPU_DC 0x058000
#define IPU_DMFC 0x060000
#define IPU_CPMEM 0x100000
#define IPU_DC_TEMPLATES 0x180000

static inline uint32_t get(uint32_t address)
{
	return *(volatile uint32_t *)address;
}

static inline void put(uint32_t address, uint32_t value)
{
	*(volatile uint32_t *)address = value;
}

static inline void change(uint32_t address, uint32_t clear, uint32_t set)
{
	put(address, (get(address) & ~clear) | set);
}

/* Faults if the masked bits do not take the value. */
void await(uint32_t address, uint32_t mask, uint32_t value);

void start_clocks(void);
void start_planes(void);
void start_panel(void);
void start_backlight(void);
void start_pads(void);

#endif
