/* SPDX-License-Identifier: BSD-2-Clause */
/* The path from memory to the panel: IPU1, its DI0, and LVDS channel 0. */
#ifndef HAL_DISPLAY_DRIVER_H
#define HAL_DISPLAY_DRIVER_H

#include <types_ext.h>

/* From the IPU's common registers. */
#define IPU_IDMAC 0x008000
#define IPU_DI0 0x040000
#define IPU_DC 0x058000
#define IPU_DMFC 0x060000
#define IPU_CPMEM 0x100000
#define IPU_DP_SHADOW 0x140000
#define IPU_DC_TEMPLATES 0x180000

/* A register that is already mapped. */
vaddr_t display_register(paddr_t address);
/* Panics if the masked bits do not take the value. */
void display_await(vaddr_t address, uint32_t mask, uint32_t value);

void display_start_clocks(void);
void display_start_panel(vaddr_t ipu);
void display_start_ipu(void);
void display_select_buffer(unsigned int buffer);
void display_hide_overlay(bool hidden);

void display_start_timer(void);

#endif
