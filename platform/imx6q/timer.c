// SPDX-License-Identifier: BSD-2-Clause
/*
 * The Cortex-A9's global timer. The SCU closes it to Linux and no DMA master
 * reaches it. It runs at half of the cores' clock and has no gate of its own,
 * and after the handover Linux can change neither that clock's PLL nor its divider
 * (linux_devices.c, csu.c). The GPT and the EPITs would
 * not do: they share one CSU field, and Linux needs the GPT.
 */
#include <hal/defence.h>
#include <imx6q/devices.h>
#include <hal/memory_map.h>
#include <hal/platform.h>
#include <hal/timer.h>
#include <io.h>
#include <kernel/interrupt.h>
#include <kernel/panic.h>
#include <util.h>

#include "display.h"

#define INTERRUPT 27
/* Between the cores. Linux has the first eight of these. */
#define DOORBELL 8

#define GLOBAL_TIMER (IMX6_MPCORE + 0x200)
#define COUNT_LOW 0x00
#define COUNT_HIGH 0x04
#define CONTROL 0x08
#define RUNNING (BIT32(0) | SHIFT_U32(prescaler - 1, 8))
#define MAX_PRESCALER 256
/* Each core has its own copy of these two bits and of what follows. */
#define ALARM_ON (BIT32(1) | BIT32(2))
#define STATUS 0x0c
#define STATUS_RANG BIT32(0)
#define ALARM_LOW 0x10
#define ALARM_HIGH 0x14

#define PLL1 IMX6_ANATOP
#define PLL_MULTIPLIER GENMASK_32(6, 0)
#define PLL_STEP_KHZ 12000
#define PLL_BYPASS BIT32(16)
#define CCSR (IMX6_CCM + 0x0c)
#define CCSR_BYPASS_PLL1 BIT32(2)
#define CACRR (IMX6_CCM + 0x10)
#define CACRR_DIVIDER GENMASK_32(2, 0)

static vaddr_t timer;
static uint32_t prescaler;
static hal_alarm *on_alarm;

uint64_t hal_timer_now(void)
{
	uint32_t high, low;

	do {
		high = io_read32(timer + COUNT_HIGH);
		low = io_read32(timer + COUNT_LOW);
	} while (high != io_read32(timer + COUNT_HIGH));
	return reg_pair_to_64(high, low);
}

void display_set_alarm(uint64_t when)
{
	io_write32(timer + CONTROL, RUNNING);
	io_write32(timer + STATUS, STATUS_RANG);
	if (when == HAL_NEVER)
		return;
	io_write32(timer + ALARM_LOW, (uint32_t)when);
	io_write32(timer + ALARM_HIGH, when >> 32);
	io_write32(timer + CONTROL, RUNNING | ALARM_ON);
	interrupt_enable(interrupt_get_main_chip(), INTERRUPT);
}

static enum itr_return ring(struct itr_handler *handler __unused)
{
	display_set_alarm(on_alarm());
	return ITRR_HANDLED;
}

void hal_timer_ring(hal_alarm *alarm, bool everywhere)
{
	on_alarm = alarm;
	dsb();
	interrupt_raise_sgi(interrupt_get_main_chip(), DOORBELL,
			    everywhere && RM_DEFENDS(every_core) ?
				    BIT32(RM_CORES) - 1 :
				    ITR_CPU_MASK_TO_THIS_CPU);
}

/* 0 if no prescaler gives the rate of our ticks. */
static uint32_t find_prescaler(void)
{
	const uint32_t pll = hal_register_read(PLL1);
	const uint32_t input_khz =
		(pll & PLL_MULTIPLIER) * PLL_STEP_KHZ /
		((hal_register_read(CACRR) & CACRR_DIVIDER) + 1) / 2;

	if (pll & PLL_BYPASS || hal_register_read(CCSR) & CCSR_BYPASS_PLL1 ||
	    input_khz % HAL_TICKS_PER_MS ||
	    input_khz > MAX_PRESCALER * HAL_TICKS_PER_MS)
		return 0;
	return input_khz / HAL_TICKS_PER_MS;
}

void display_check_timer(void)
{
	if (find_prescaler() != prescaler)
		hal_panic("Linux changed the cores' clock before the handover");
}

void display_add_handler(struct itr_handler *handler)
{
	if (interrupt_add_handler_with_chip(interrupt_get_main_chip(), handler))
		panic("an interrupt is taken");
}

void display_start_timer(void)
{
	static struct itr_handler alarm = { .it = INTERRUPT, .handler = ring };
	static struct itr_handler doorbell = { .it = DOORBELL,
					       .handler = ring };

	prescaler = find_prescaler();
	if (!prescaler)
		hal_panic(
			"the cores must run from PLL1, at a multiple of 4 MHz up to 1024");
	timer = hal_register(GLOBAL_TIMER);
	io_write32(timer + CONTROL, RUNNING);
	display_add_handler(&alarm);
	display_add_handler(&doorbell);
	interrupt_enable(interrupt_get_main_chip(), DOORBELL);
}
