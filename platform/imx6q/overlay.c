// SPDX-License-Identifier: BSD-2-Clause
/* Starts the display, and keeps the overlay's memory and its LED. */
#include <arm.h>
#include <hal/overlay.h>
#include <imx-regs.h>
#include <initcall.h>
#include <io.h>
#include <kernel/panic.h>
#include <kernel/tee_time.h>
#include <kernel/tz_ssvce_pl310.h>
#include <mm/core_memprot.h>
#include <mm/core_mmu.h>
#include <string.h>

#include "display.h"

#define CACHE_LINE 32
#define MAX_POLLS 10000000

/* Pad CSI0_MCLK. The CSU must close GPIO5, and so GPIO6, to Linux. */
#define LED_GPIO_BASE 0x020ac000
#define LED_PIN BIT32(19)
#define LED_PAD_MUX 0x25c
#define PAD_AS_GPIO 5
#define GPIO_DATA 0
#define GPIO_DIRECTION 4

register_phys_mem(MEM_AREA_RAM_SEC, RM_DISPLAY_RAM_BASE, RM_DISPLAY_RAM_SIZE);

static uint8_t *ram;
static vaddr_t l2_cache;
static vaddr_t led_gpio;

static volatile bool is_started, is_shut;

void display_await(vaddr_t address, uint32_t mask, uint32_t value)
{
	for (unsigned int i = 0; i < MAX_POLLS; i++)
		if ((io_read32(address) & mask) == value)
			return;
	panic("the display hardware does not answer");
}

void *hal_display_ram(void)
{
	return ram;
}

/*
 * OP-TEE's own routines cost several times as much, because they poll after
 * each line. The L2C-310 finishes a line before it takes the next write.
 */
void hal_overlay_clean(const uint32_t *pixels, size_t count)
{
	const vaddr_t first = ROUNDDOWN((vaddr_t)pixels, CACHE_LINE);
	const size_t lines =
		((vaddr_t)(pixels + count) - first + CACHE_LINE - 1) /
		CACHE_LINE;
	const paddr_t physical = first - (vaddr_t)ram + RM_DISPLAY_RAM_BASE;
	const vaddr_t clean_l2_line = l2_cache + PL310_CLEAN_BY_PA;

	dsb(); /* Cortex-A9 erratum 764369 */
#pragma GCC unroll 16
	for (size_t i = 0; i < lines; i++)
		write_dccmvac(first + i * CACHE_LINE);
	dsb();
#pragma GCC unroll 16
	for (size_t i = 0; i < lines; i++)
		io_write32(clean_l2_line, physical + i * CACHE_LINE);
}

void hal_overlay_drain(void)
{
	io_write32(l2_cache + PL310_SYNC, 0);
	dsb();
}

void hal_overlay_queue(unsigned int buffer)
{
	hal_overlay_drain();
	display_select_buffer(buffer);
}

void hal_overlay_pause(void)
{
	tee_time_wait(1);
}

void hal_overlay_set_led(bool lit)
{
	io_clrsetbits32(led_gpio + GPIO_DATA, LED_PIN, lit ? LED_PIN : 0);
	/* Another core may be shutting it, with no lock. */
	dsb();
	if (is_shut)
		io_clrbits32(led_gpio + GPIO_DATA, LED_PIN);
}

void hal_overlay_shut(void)
{
	is_shut = true;
	if (!is_started)
		return;
	dsb();
	display_hide_overlay(true);
	hal_overlay_set_led(false);
}

static void start_led(void)
{
	led_gpio = hal_register(LED_GPIO_BASE);
	hal_overlay_set_led(false);
	io_setbits32(led_gpio + GPIO_DIRECTION, LED_PIN);
	io_write32(hal_register(IOMUXC_BASE) + LED_PAD_MUX, PAD_AS_GPIO);
}

static TEE_Result start_display(void)
{
	ram = phys_to_virt(RM_DISPLAY_RAM_BASE, MEM_AREA_RAM_SEC,
			   RM_DISPLAY_RAM_SIZE);
	if (!ram)
		panic("the display's RAM is not mapped");
	l2_cache = pl310_base();

	memset(ram, 0, RM_DISPLAY_RAM_SIZE);
	hal_overlay_clean((uint32_t *)(void *)ram, 2 * HAL_OVERLAY_PIXELS);
	hal_overlay_drain();

	start_led();
	display_start_clocks();
	display_start_ipu();
	display_start_backlight();
	display_start_timer();
	is_started = true;
	return TEE_SUCCESS;
}

driver_init_late(start_display);
