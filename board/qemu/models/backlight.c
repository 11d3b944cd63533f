// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/registerfields.h"
#include "access.h"
#include "backlight.h"
#include "soc-device.h"

REG32(PWMCR, 0x00)
FIELD(PWMCR, ENABLE, 0, 1)
FIELD(PWMCR, CLOCK, 16, 2)
FIELD(PWMCR, OUTPUT, 18, 2)
REG32(PWMSAR, 0x0c)

#define SD1_CMD_MUX 0x348
#define MUX_MASK 7
#define MUX_PWM4 2
#define MUX_GPIO 5
#define GPIO1_PIN BIT(18)

static const char *pwm_low_reason(const Backlight *s)
{
	uint32_t control = s->pwm[R_PWMCR];

	if (!clocks_pwm4_runs(s->ccm))
		return "the backlight's PWM4 is gated in CCM_CCGR4";
	if (!(control & R_PWMCR_ENABLE_MASK) ||
	    !(control & R_PWMCR_CLOCK_MASK) || control & R_PWMCR_OUTPUT_MASK)
		return "the backlight's PWM4 is off, unclocked or inverted in PWMCR";
	if (!s->pwm[R_PWMSAR])
		return "the backlight's PWM4 has no pulse in PWMSAR";
	return NULL;
}

const char *backlight_off_reason(const Backlight *s)
{
	unsigned mux = s->iomuxc->regs[SD1_CMD_MUX / 4] & MUX_MASK;

	if (mux == MUX_PWM4)
		return pwm_low_reason(s);
	if (mux == MUX_GPIO && s->gpio1->dr & s->gpio1->gdir & GPIO1_PIN)
		return NULL;
	return "the backlight's pad, SD1_CMD, is neither PWM4 nor a high GPIO";
}

static uint64_t pwm_read(void *opaque, hwaddr offset, unsigned size)
{
	return BACKLIGHT(opaque)->pwm[offset / 4];
}

static void pwm_write(void *opaque, hwaddr offset, uint64_t value,
		      unsigned size)
{
	BACKLIGHT(opaque)->pwm[offset / 4] = value;
}

static const MemoryRegionOps pwm_ops = {
	.read = pwm_read,
	.write = pwm_write,
	WORD_REGISTERS,
};

static void backlight_reset(DeviceState *dev)
{
	Backlight *s = BACKLIGHT(dev);

	memset(s->pwm, 0, sizeof(s->pwm));
}

static void backlight_init(Object *obj)
{
	Backlight *s = BACKLIGHT(obj);

	memory_region_init_io(&s->mmio, obj, &pwm_ops, s, "pwm4",
			      sizeof(s->pwm));
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
}

DEFINE_SOC_DEVICE(TYPE_BACKLIGHT, Backlight, backlight_init, backlight_reset)
