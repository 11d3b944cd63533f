/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The panel's backlight, on pad SD1_CMD, and PWM4, which can drive that pad. */
#ifndef HW_RUSHMORE_BACKLIGHT_H
#define HW_RUSHMORE_BACKLIGHT_H

#include "hw/gpio/imx_gpio.h"
#include "clocks.h"
#include "iomuxc.h"

#define TYPE_BACKLIGHT "sabrelite-backlight"
OBJECT_DECLARE_SIMPLE_TYPE(Backlight, BACKLIGHT)

struct Backlight {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	const IMX6CCMState *ccm;
	const Imx6Iomuxc *iomuxc;
	const IMXGPIOState *gpio1;

	uint32_t pwm[6];
};

/* The setting that keeps it off, or NULL. */
const char *backlight_off_reason(const Backlight *s);

#endif
