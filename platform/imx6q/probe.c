// SPDX-License-Identifier: BSD-2-Clause
/* The answers of abi/probe.h. None says anything of what is on the overlay. */
#include <abi/probe.h>
#include <hal/platform.h>
#include <hal/soc.h>
#include <hal/timer.h>
#include <imx-regs.h>
#include <imx6q/backdrop.h>
#include <imx6q/devices.h>
#include <imx6q/overlay.h>
#include <util.h>

#include "display.h"

#define IPU_STATUS_5 (IMX6_IPU1 + 0x210)
#define FRAME_WAS_LATE (BIT32(IPU_BACKGROUND) | BIT32(IPU_FOREGROUND))
#define IPU_STATUS_10 (IMX6_IPU1 + 0x224)
#define DI0_RAN_DRY BIT32(19)
#define READ_FAILED BIT32(30)

#define TZASC_STATUS 0x10
#define TZASC_DENIED BIT32(0)
#define TZASC_CLEAR 0x14
#define TZASC_DENIED_ADDRESS 0x20

static uint32_t flip_background(void)
{
	uint32_t plane = BIT32(IPU_BACKGROUND);
	bool front = hal_register_read(IMX6_IPU1 + IPU_CURRENT_BUFFER) & plane;

	hal_register_write(IMX6_IPU1 + IPU_BUFFER_READY(!front), plane);
	return front;
}

static uint32_t take_status(uint32_t address, uint32_t bits)
{
	uint32_t raised = hal_register_read(address) & bits;

	hal_register_write(address, raised);
	return raised;
}

static bool is_backlight_driven(void)
{
	return hal_register_read(IOMUXC_BASE + BACKLIGHT_PAD_MUX) ==
		       PAD_AS_PWM4 &&
	       (hal_register_read(PWM4 + PWM_CONTROL) & PWM_ENABLE);
}

static uint32_t take_denial(uint32_t tzasc)
{
	uint32_t address = 0;

	if (hal_register_read(tzasc + TZASC_STATUS) & TZASC_DENIED)
		address = hal_register_read(tzasc + TZASC_DENIED_ADDRESS);
	hal_register_write(tzasc + TZASC_CLEAR, 0);
	return address;
}

static uint32_t answer(enum rm_probe probe)
{
	uint32_t second;

	switch (probe) {
	case RM_PROBE_TIME:
		return hal_timer_now() / (HAL_TICKS_PER_MS / 1000);
	case RM_PROBE_FLIP:
		return flip_background();
	case RM_PROBE_DISPLAY_ERRORS:
		return take_status(IPU_STATUS_5, FRAME_WAS_LATE) |
		       take_status(IPU_STATUS_10, DI0_RAN_DRY | READ_FAILED);
	case RM_PROBE_BACKLIGHT:
		return is_backlight_driven();
	default:
		second = take_denial(TZASC2_BASE);
		return take_denial(TZASC_BASE) ?: second;
	}
}

bool hal_soc_probe(uint32_t r0, uint32_t *r1)
{
	if (r0 != RM_SMC_PROBE || *r1 >= RM_PROBES)
		return false;
	*r1 = answer(*r1);
	return true;
}
