// SPDX-License-Identifier: BSD-2-Clause
/* Starts the display, and keeps the overlay's memory and its LED. */
#include <arm.h>
#include <hal/overlay.h>
#include <hal/timer.h>
#include <imx-regs.h>
#include <initcall.h>
#include <io.h>
#include <kernel/panic.h>
#include <kernel/spinlock.h>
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

/* The timer's interrupt shares these, so a spinlock guards them. */
static unsigned int veil_lock = SPINLOCK_UNLOCK;
static uint64_t hide_at = HAL_NEVER;
static bool hidden, led_wanted;

vaddr_t display_register(paddr_t address)
{
	void *mapped = phys_to_virt(address, MEM_AREA_IO_SEC, sizeof(uint32_t));

	if (!mapped)
		panic("a display register is not mapped");
	return (vaddr_t)mapped;
}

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

static void drain_caches(void)
{
	io_write32(l2_cache + PL310_SYNC, 0);
	dsb();
}

void hal_overlay_queue(unsigned int buffer)
{
	drain_caches();
	display_select_buffer(buffer);
}

void hal_overlay_pause(void)
{
	tee_time_wait(1);
}

static void drive_led_locked(void)
{
	io_clrsetbits32(led_gpio + GPIO_DATA, LED_PIN,
			led_wanted && !hidden ? LED_PIN : 0);
}

void hal_overlay_set_led(bool lit)
{
	uint32_t masks = cpu_spin_lock_xsave(&veil_lock);

	led_wanted = lit;
	drive_led_locked();
	cpu_spin_unlock_xrestore(&veil_lock, masks);
}

/* An alarm left on another core does no harm: it only comes back here. */
static void obey_timer_locked(void)
{
	hidden = hal_timer_now() >= hide_at;
	display_set_alarm(hidden ? HAL_NEVER : hide_at);
	display_hide_overlay(hidden);
	drive_led_locked();
}

void hal_overlay_hide_at(uint64_t when)
{
	uint32_t masks = cpu_spin_lock_xsave(&veil_lock);

	hide_at = when;
	obey_timer_locked();
	cpu_spin_unlock_xrestore(&veil_lock, masks);
}

void display_on_alarm(void)
{
	cpu_spin_lock(&veil_lock);
	obey_timer_locked();
	cpu_spin_unlock(&veil_lock);
}

static void start_led(void)
{
	led_gpio = display_register(LED_GPIO_BASE);
	hal_overlay_set_led(false);
	io_setbits32(led_gpio + GPIO_DIRECTION, LED_PIN);
	io_write32(display_register(IOMUXC_BASE) + LED_PAD_MUX, PAD_AS_GPIO);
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
	drain_caches();

	start_led();
	display_start_clocks();
	display_start_ipu();
	display_start_timer();
	return TEE_SUCCESS;
}

driver_init_late(start_display);
