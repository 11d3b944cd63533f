// SPDX-License-Identifier: BSD-2-Clause
/* The overlay's memory, its flips and its LED. The starter sets up the rest. */
#include <arm.h>
#include <hal/overlay.h>
#include <imx6q/devices.h>
#include <imx6q/overlay.h>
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

#define IPU_GPR 0x0e4
#define IPU_GPR_WRITES_CLEAR_READY 0xf0300000
/* That is 0. Turning the plane off instead would stall its flips. */
#define IPU_DP_GLOBAL_ALPHA BIT32(2)

register_phys_mem(MEM_AREA_RAM_SEC, RM_DISPLAY_RAM_BASE, RM_DISPLAY_RAM_SIZE);
register_phys_mem_pgdir(MEM_AREA_IO_SEC, IMX6_IPU1, IMX6_IPU1_SIZE);

static uint8_t *ram;
static vaddr_t l2_cache, led_gpio, ipu;
static volatile bool is_shut;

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
	io_write32(ipu + IPU_BUFFER_READY(buffer), BIT32(IPU_FOREGROUND));
}

unsigned int hal_overlay_front(void)
{
	return io_read32(ipu + IPU_CURRENT_BUFFER) >> IPU_FOREGROUND & 1;
}

void hal_overlay_cancel(unsigned int buffer)
{
	io_write32(ipu + IPU_GPR, IPU_GPR_WRITES_CLEAR_READY);
	io_write32(ipu + IPU_BUFFER_READY(buffer), BIT32(IPU_FOREGROUND));
	io_write32(ipu + IPU_GPR, 0);
}

void hal_overlay_pause(void)
{
	tee_time_wait(1);
}

void hal_overlay_set_led(bool lit)
{
	io_clrsetbits32(led_gpio, LED_PIN, lit ? LED_PIN : 0);
	/* Another core may be shutting it, with no lock. */
	dsb();
	if (is_shut)
		io_clrbits32(led_gpio, LED_PIN);
}

void hal_overlay_shut(void)
{
	is_shut = true;
	if (!ipu)
		return;
	dsb();
	io_write32(ipu + IPU_DP_CONF, IPU_DP_OVERLAY | IPU_DP_GLOBAL_ALPHA);
	io_clrsetbits32(ipu + IPU_SRM_PRI2, IPU_SRM_DP_MASK,
			IPU_SRM_DP_AT_NEXT_FRAME);
	hal_overlay_set_led(false);
}

/* Before the starter has the display read that RAM. */
static TEE_Result prepare_display(void)
{
	ram = phys_to_virt(RM_DISPLAY_RAM_BASE, MEM_AREA_RAM_SEC,
			   RM_DISPLAY_RAM_SIZE);
	if (!ram)
		panic("the display's RAM is not mapped");
	l2_cache = pl310_base();

	memset(ram, 0, RM_DISPLAY_RAM_SIZE);
	hal_overlay_clean((uint32_t *)(void *)ram, 2 * HAL_OVERLAY_PIXELS);
	hal_overlay_drain();

	display_start_timer();
	display_start_touch();
	led_gpio = hal_register(IMX6_GPIO5);
	ipu = hal_register(IMX6_IPU1);
	return TEE_SUCCESS;
}

driver_init(prepare_display);
