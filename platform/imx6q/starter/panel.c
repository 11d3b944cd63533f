// SPDX-License-Identifier: BSD-2-Clause
/* The panel's signals: 1280x800 at 60 Hz, 24 bits over one LVDS channel. */
#include <abi/panel.h>
#include <hal/util.h>

#include "starter.h"

/* Typical for a 10.1-inch panel such as the Innolux G101ICE-L01. */
#define H_SYNC 40
#define H_BACK_PORCH 60
#define H_FRONT_PORCH 60
#define V_SYNC 7
#define V_BACK_PORCH 8
#define V_FRONT_PORCH 8
#define H_TOTAL (H_SYNC + H_BACK_PORCH + RM_PANEL_WIDTH + H_FRONT_PORCH)
#define V_TOTAL (V_SYNC + V_BACK_PORCH + RM_PANEL_HEIGHT + V_FRONT_PORCH)

#define DI_GENERAL 0x000
#define DI_GENERAL_EXTERNAL_CLOCK BIT32(20)
#define DI_GENERAL_EXTERNAL_VSYNC BIT32(21)
#define DI_CLOCK_PERIOD 0x004 /* in sixteenths of the input's */
#define DI_CLOCK_EDGES 0x008
#define DI_COUNTER_RUN(n) (0x008 + 4 * (n))
#define DI_COUNTER_SHAPE(n) (0x02c + 4 * (n))
#define DI_SYNC_START 0x054
#define DI_WAVE0 0x058
#define DI_WAVE0_SET3 0x118
#define DI_COUNTER_REPEAT(n) (0x148 + 4 * (((n)-1) / 2))
#define DI_POLARITY 0x164
#define DI_POLARITY_ENABLE_HIGH BIT32(4)
#define DI_SCREEN_HEIGHT 0x170

/* The DI's counters, and what can trigger one. */
enum {
	LINE = 1,
	HSYNC,
	VSYNC,
	ACTIVE_LINE,
	ACTIVE_PIXEL
};
#define PIXEL_CLOCK 1
#define AFTER(counter) ((counter) + 1)

struct counter {
	uint32_t source; /* of its ticks */
	uint32_t period, delay, pulse; /* in ticks */
	uint32_t repeats, restart; /* with no repeats it runs for ever */
};

static const struct counter counters[] = {
	[LINE] = { PIXEL_CLOCK, .period = H_TOTAL },
	[HSYNC] = { PIXEL_CLOCK, .period = H_TOTAL, .pulse = H_SYNC },
	[VSYNC] = { AFTER(LINE), .period = V_TOTAL, .pulse = V_SYNC },
	[ACTIVE_LINE] = { AFTER(HSYNC), .period = 1,
			  .delay = V_SYNC + V_BACK_PORCH,
			  .repeats = RM_PANEL_HEIGHT, .restart = AFTER(VSYNC) },
	[ACTIVE_PIXEL] = { PIXEL_CLOCK, .period = 1,
			   .delay = H_SYNC + H_BACK_PORCH,
			   .repeats = RM_PANEL_WIDTH,
			   .restart = AFTER(ACTIVE_LINE) },
};

#define DC_CH5_CONF 0x05c
#define DC_CH5_24_BITS 2
#define DC_CH5_NORMAL_MODE SHIFT_U32(4, 5)
#define DC_CH5_ADDRESS 0x060
#define DC_CH5_EVENTS(pair) (0x064 + 4 * (pair))
#define DC_GENERAL 0x0d4
#define DC_GENERAL_CH5_SYNCHRONOUS (SHIFT_U32(2, 1) | BIT32(7))
#define DC_DISPLAY0_WIDTH 0x0e8
#define DC_MAP_POINTERS 0x108
#define DC_MAP_VALUES 0x144

#define DC_EVENT(routine, priority) ((routine) << 8 | (priority))
#define DC_MAP_BYTE(top_bit) ((top_bit) << 8 | 0xff)

/* Microcode. Each word is two registers. */
#define DC_MAP0 BIT32(15)
#define DC_WAVE0 BIT32(11)
#define DC_WRITE_PIXEL(glue) (DC_MAP0 | DC_WAVE0 | (glue) << 4 | ACTIVE_PIXEL)
#define DC_OP_WRITE_DATA SHIFT_U32(0x18, 4)
#define DC_OP_WRITE_CONSTANT BIT32(7)
#define DC_STOP BIT32(9)

enum {
	ON_PIXEL = 1,
	ON_LINE_START,
	ON_LINE_END,
	AFTER_LINE_END
};

static const uint32_t microcode[][2] = {
	[ON_PIXEL] = { DC_WRITE_PIXEL(0), DC_OP_WRITE_DATA | DC_STOP },
	[ON_LINE_START] = { DC_WRITE_PIXEL(8), DC_OP_WRITE_DATA | DC_STOP },
	[ON_LINE_END] = { DC_WRITE_PIXEL(4), DC_OP_WRITE_DATA },
	[AFTER_LINE_END] = { 0, DC_OP_WRITE_CONSTANT | DC_STOP },
};

#define GPR2 0x08
#define GPR2_LVDS0_FROM_DI0 1
#define GPR2_LVDS0_24_BITS BIT32(5)
#define GPR2_DI0_VSYNC_LOW BIT32(9)
#define GPR3 0x0c
#define GPR3_LVDS0_MUX GENMASK_32(7, 6) /* 0 is IPU1's DI0 */

#define PWM_FROM_BUS_CLOCK BIT32(16)
#define PWM_RUN_IN_LOW_POWER GENMASK_32(24, 22)
#define PWM_PULSE 0x0c
#define PWM_PERIOD 0x10 /* less 2 */
#define PWM_CYCLES 1000

static void set_counter(uint32_t di, unsigned int n, const struct counter *c)
{
	uint32_t run = (c->period - 1) << 19 | c->source << 16;
	uint32_t shape = c->repeats ? c->restart << 25 : BIT32(28);
	unsigned int half = n % 2 ? 0 : 16;

	if (c->delay)
		run |= c->delay << 3 | c->source;
	if (c->pulse)
		shape |= BIT32(29) | (2 * c->pulse) << 16 | c->source << 12;
	put(di + DI_COUNTER_RUN(n), run);
	put(di + DI_COUNTER_SHAPE(n), shape);
	change(di + DI_COUNTER_REPEAT(n), SHIFT_U32(0xffff, half),
	       c->repeats << half);
}

static void start_di(uint32_t di)
{
	put(di + DI_CLOCK_PERIOD, 16);
	put(di + DI_CLOCK_EDGES, BIT32(16));
	/* Data enable, on pin 15, follows set 3: high for the whole pixel. */
	put(di + DI_WAVE0, SHIFT_U32(3, 8));
	put(di + DI_WAVE0_SET3, SHIFT_U32(2, 16));

	for (unsigned int n = LINE; n < HAL_COUNT(counters); n++)
		set_counter(di, n, &counters[n]);
	put(di + DI_SCREEN_HEIGHT, V_TOTAL - 1);
	/* Frames follow the VSYNC counter, and are fetched two lines early. */
	put(di + DI_SYNC_START, SHIFT_U32(VSYNC - 1, 13) | 2);
	put(di + DI_POLARITY, DI_POLARITY_ENABLE_HIGH);
	put(di + DI_GENERAL,
	    DI_GENERAL_EXTERNAL_CLOCK | DI_GENERAL_EXTERNAL_VSYNC);
}

static void start_dc(uint32_t dc, uint32_t templates)
{
	for (size_t i = ON_PIXEL; i < HAL_COUNT(microcode); i++) {
		put(templates + 8 * i, microcode[i][0]);
		put(templates + 8 * i + 4, microcode[i][1]);
	}
	put(dc + DC_CH5_EVENTS(0), DC_EVENT(ON_LINE_START, 3) << 16);
	put(dc + DC_CH5_EVENTS(1), 0);
	put(dc + DC_CH5_EVENTS(2), DC_EVENT(ON_LINE_END, 2));
	put(dc + DC_CH5_EVENTS(3), 0);
	put(dc + DC_CH5_EVENTS(4), DC_EVENT(ON_PIXEL, 1));

	/* Map 0 sends blue, green and red straight through. */
	put(dc + DC_MAP_VALUES, DC_MAP_BYTE(7) | DC_MAP_BYTE(15) << 16);
	put(dc + DC_MAP_VALUES + 4, DC_MAP_BYTE(23));
	put(dc + DC_MAP_POINTERS, SHIFT_U32(1, 5) | SHIFT_U32(2, 10));

	put(dc + DC_DISPLAY0_WIDTH, RM_PANEL_WIDTH);
	put(dc + DC_GENERAL, DC_GENERAL_CH5_SYNCHRONOUS);
	put(dc + DC_CH5_ADDRESS, 0);
	put(dc + DC_CH5_CONF, DC_CH5_24_BITS | DC_CH5_NORMAL_MODE);
}

void start_panel(void)
{
	uint32_t iomuxc = PERIPHERAL(IMX6_IOMUXC);

	start_di(IPU + IPU_DI0);
	start_dc(IPU + IPU_DC, IPU + IPU_DC_TEMPLATES);
	change(iomuxc + GPR3, GPR3_LVDS0_MUX, 0);
	put(iomuxc + GPR2,
	    GPR2_LVDS0_FROM_DI0 | GPR2_LVDS0_24_BITS | GPR2_DI0_VSYNC_LOW);
}

/* At full brightness. The pad's GPIO would be simpler, but its bank is Linux's. */
void start_backlight(void)
{
	uint32_t pwm = PERIPHERAL(PWM4);

	put(pwm + PWM_PERIOD, PWM_CYCLES - 2);
	put(pwm + PWM_PULSE, PWM_CYCLES);
	put(pwm + PWM_CONTROL,
	    PWM_ENABLE | PWM_FROM_BUS_CLOCK | PWM_RUN_IN_LOW_POWER);
	put(PERIPHERAL(IMX6_IOMUXC) + BACKLIGHT_PAD_MUX, PAD_AS_PWM4);
}
