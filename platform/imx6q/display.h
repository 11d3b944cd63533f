/* SPDX-License-Identifier: BSD-2-Clause */
/* The path from memory to the panel: IPU1, its DI0, and LVDS channel 0. */
#ifndef HAL_DISPLAY_DRIVER_H
#define HAL_DISPLAY_DRIVER_H

#include <hal/platform.h>
#include <types_ext.h>

#define BACKLIGHT_PAD_MUX 0x348 /* SD1_CMD */
#define PAD_AS_PWM4 2
#define PWM4_BASE 0x0208c000
#define PWM_CONTROL 0x00
#define PWM_ENABLE BIT32(0)

/* The planes' DMA channels. */
#define IPU_BACKGROUND 23
#define IPU_FOREGROUND 27

#define IPU1_COMMON_BASE 0x02600000
/* From the IPU's common registers. */
#define IPU_CURRENT_BUFFER 0x23c
#define IPU_BUFFER_READY(buffer) (0x268 + 8 * (buffer))
#define IPU_IDMAC 0x008000
#define IPU_DI0 0x040000
#define IPU_DC 0x058000
#define IPU_DMFC 0x060000
#define IPU_CPMEM 0x100000
#define IPU_DP_SHADOW 0x140000
#define IPU_DC_TEMPLATES 0x180000

/* Panics if the masked bits do not take the value. */
void display_await(vaddr_t address, uint32_t mask, uint32_t value);

/* 0 unless the cores run from their PLL. */
uint32_t clocks_core_khz(void);

void display_start_clocks(void);
void display_start_backlight(void);
void display_start_panel(vaddr_t ipu);
void display_start_ipu(void);
void display_select_buffer(unsigned int buffer);
void display_hide_overlay(bool hidden);

void display_start_timer(void);
/* Panics if the timer no longer has the rate that it started with. */
void display_check_timer(void);

#endif
