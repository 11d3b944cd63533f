// SPDX-License-Identifier: GPL-2.0-or-later
/* The IPU's registers, its frame clock and its interrupt. */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/registerfields.h"
#include "caches.h"
#include "ipu.h"
#include "soc-device.h"

REG32(CONF, 0x200000)
FIELD(CONF, DP_EN, 5, 1)
FIELD(CONF, DI0_EN, 6, 1)
FIELD(CONF, DC_EN, 9, 1)
FIELD(CONF, DMFC_EN, 10, 1)
FIELD(CONF, IDMAC_DISABLE, 22, 1)
REG32(INT_CTRL, 0x20003c)
REG32(SRM_PRI2, 0x2000a4)
FIELD(SRM_PRI2, DP_MODE, 3, 2)
REG32(DISP_GEN, 0x2000c4)
FIELD(DISP_GEN, DI0_RELEASE, 24, 1)
REG32(MEM_RST, 0x2000dc)
FIELD(MEM_RST, START, 31, 1)
REG32(GPR, 0x2000e4)
FIELD(GPR, CLEAR_BUF0_RDY, 28, 1)
FIELD(GPR, CLEAR_BUF1_RDY, 30, 1)
/* These have a bit for each of channels 0 to 31. */
REG32(DB_MODE_SEL, 0x200150)
REG32(CUR_BUF, 0x20023c)
REG32(BUF0_RDY, 0x200268)
REG32(BUF1_RDY, 0x200270)
REG32(IDMAC_CH_EN, 0x208004)
REG32(IDMAC_CH_BUSY, 0x208100)

REG32(INT_STAT, 0x200200)
REG32(DP_COM_CONF, 0x218000)
FIELD(DP_COM_CONF, FG_EN, 0, 1)
FIELD(DP_COM_CONF, GWSEL, 1, 1)
FIELD(DP_COM_CONF, GWAM, 2, 1)
FIELD(DP_COM_CONF, GWCKE, 3, 1)
REG32(DP_WINDOW, 0x218004)
FIELD(DP_WINDOW, COLOUR_KEY, 0, 24)
FIELD(DP_WINDOW, ALPHA, 24, 8)
REG32(DP_FG_POS, 0x218008)
FIELD(DP_FG_POS, Y, 0, 11)
FIELD(DP_FG_POS, X, 16, 11)
REG32(DI0_GENERAL, 0x240000)
FIELD(DI0_GENERAL, EXTERNAL_CLOCK, 20, 1)
REG32(DC_WR_CH_CONF_5, 0x25805c)
FIELD(DC_WR_CH_CONF_5, DI, 2, 1)
FIELD(DC_WR_CH_CONF_5, TYPE, 5, 3)
REG32(CPMEM, 0x300000)
REG32(DP_SHADOW, 0x340000)

#define CONF_FLOW (R_CONF_DP_EN_MASK | R_CONF_DC_EN_MASK | R_CONF_DMFC_EN_MASK)
#define DC_TYPE_NORMAL 4
#define DP_SYNC_BYTES 0x60
#define CHANNELS 80
#define CHANNEL_BACKGROUND 23
#define CHANNEL_FOREGROUND 27

enum {
	SRM_OFF,
	SRM_NEXT_FRAME,
	SRM_EVERY_FRAME,
	SRM_NOW
};

#define INT_REGISTERS 15
#define IRQ_END_OF_FRAME(channel) (channel)
#define IRQ_NEW_FRAME(channel) (64 + (channel))
#define IRQ_READ_ERROR 318
#define IRQ_DP_START 450
#define IRQ_DP_END 451
#define IRQ_DI0_VSYNC 462

/* 60 Hz, and the 23 blank lines of a common 1280x800 panel. */
#define FRAME_NS (NANOSECONDS_PER_SECOND / 60)
#define SCAN_NS (FRAME_NS * PANEL_HEIGHT / (PANEL_HEIGHT + 23))
/* What the panel can follow: 71.1 MHz, give or take a tenth. */
#define LEAST_PIXEL_HZ 64000000
#define MOST_PIXEL_HZ 78200000

static bool clock_runs(const Imx6Ipu *s)
{
	return s->regs[R_CONF] & R_CONF_DI0_EN_MASK &&
	       s->regs[R_DISP_GEN] & R_DISP_GEN_DI0_RELEASE_MASK;
}

/* The setting that keeps pixels from reaching DI0, or NULL. */
static const char *stalled_reason(const Imx6Ipu *s)
{
	uint32_t dc = s->regs[R_DC_WR_CH_CONF_5];

	if (!clock_runs(s))
		return "DI0 is off in IPU_CONF, or not released in IPU_DISP_GEN";
	if ((s->regs[R_CONF] & (CONF_FLOW | R_CONF_IDMAC_DISABLE_MASK)) !=
	    CONF_FLOW)
		return "the DP, DC, DMFC or IDMAC is off in IPU_CONF";
	if (FIELD_EX32(dc, DC_WR_CH_CONF_5, TYPE) != DC_TYPE_NORMAL ||
	    FIELD_EX32(dc, DC_WR_CH_CONF_5, DI))
		return "DC_WR_CH_CONF_5 is not in normal mode on DI0";
	if (!(s->regs[R_IDMAC_CH_EN] & BIT(CHANNEL_BACKGROUND)))
		return "IDMAC channel 23 is off";
	return NULL;
}

static const char *no_signal_reason(const Imx6Ipu *s)
{
	uint32_t hz = clocks_pixel_hz(s->ccm);

	if (hz < LEAST_PIXEL_HZ || hz > MOST_PIXEL_HZ)
		return "the rate of PLL5, or a divider after it, does not give about 71.1 MHz";
	if (!(s->regs[R_DI0_GENERAL] & R_DI0_GENERAL_EXTERNAL_CLOCK_MASK))
		return "DI0 does not take the LDB's clock in DI0_GENERAL";
	if (!iomuxc_lvds0_enabled(s->iomuxc))
		return "LVDS channel 0 is not enabled for DI0 in IOMUXC GPR2";
	if (!iomuxc_lvds0_from_ipu1_di0(s->iomuxc))
		return "LVDS0 is not fed by IPU1 DI0 in IOMUXC GPR3";
	return NULL;
}

const char *ipu_dark_reason(const Imx6Ipu *s)
{
	const char *reason = clocks_pixel_stop_reason(s->ccm);

	reason = reason ?: no_signal_reason(s);
	reason = reason ?: stalled_reason(s);
	return reason ?: backlight_off_reason(s->backlight);
}

static void raise_status(Imx6Ipu *s, unsigned irq)
{
	s->regs[R_INT_STAT + irq / 32] |= BIT(irq % 32);
}

/* The error registers have an interrupt of their own, which is not modelled. */
static void update_irq(Imx6Ipu *s)
{
	uint32_t pending = 0;

	for (unsigned n = 0; n < INT_REGISTERS; n++)
		pending |= s->regs[R_INT_STAT + n] & s->regs[R_INT_CTRL + n];
	qemu_set_irq(s->irq, !!pending);
}

static unsigned shadow_mode(const Imx6Ipu *s)
{
	return FIELD_EX32(s->regs[R_SRM_PRI2], SRM_PRI2, DP_MODE);
}

static void load_shadow(Imx6Ipu *s)
{
	memcpy(&s->regs[R_DP_COM_CONF], &s->regs[R_DP_SHADOW], DP_SYNC_BYTES);
	if (shadow_mode(s) != SRM_EVERY_FRAME)
		s->regs[R_SRM_PRI2] &= ~R_SRM_PRI2_DP_MODE_MASK;
}

/* Ready buffers take turns. Returns the one that the new frame shows. */
static bool take_buffer(Imx6Ipu *s, uint32_t channel_bit)
{
	uint32_t *ready[] = { &s->regs[R_BUF0_RDY], &s->regs[R_BUF1_RDY] };
	bool current = s->regs[R_CUR_BUF] & channel_bit;

	if (!(s->regs[R_DB_MODE_SEL] & channel_bit))
		current = false;
	else if (*ready[!current] & ~*ready[current] & channel_bit)
		current = !current;
	*ready[current] &= ~channel_bit;
	s->regs[R_CUR_BUF] &= ~channel_bit;
	s->regs[R_CUR_BUF] |= current ? channel_bit : 0;
	return current;
}

/* The outcome must not depend on whether anyone watches the panel. */
static void judge_reads(Imx6Ipu *s, const IpuPlane *plane)
{
	hwaddr size = (plane->height - 1) * plane->stride +
		      plane->width * plane->pixel_bytes;

	if (!bus_ddr_check_read(bus_port_view(s->port), plane->addr, size))
		raise_status(s, IRQ_READ_ERROR);
	caches_check_display(plane->addr, size);
}

static IpuPlane start_channel(Imx6Ipu *s, unsigned channel)
{
	const uint32_t *parameters =
		&s->regs[R_CPMEM + channel * IPU_CHANNEL_BYTES / 4];
	IpuPlane plane;

	if (!(s->regs[R_IDMAC_CH_EN] & BIT(channel)))
		return (IpuPlane){ 0 };
	plane = ipu_cpmem_plane(parameters, take_buffer(s, BIT(channel)));
	raise_status(s, IRQ_NEW_FRAME(channel));
	if (plane.enabled)
		judge_reads(s, &plane);
	return plane;
}

static void latch_frame(Imx6Ipu *s)
{
	uint32_t conf = s->regs[R_DP_COM_CONF];
	uint32_t window = s->regs[R_DP_WINDOW];

	s->frame = (IpuFrame){
		.background = start_channel(s, CHANNEL_BACKGROUND),
		.foreground_x = FIELD_EX32(s->regs[R_DP_FG_POS], DP_FG_POS, X),
		.foreground_y = FIELD_EX32(s->regs[R_DP_FG_POS], DP_FG_POS, Y),
		.foreground_on_top = conf & R_DP_COM_CONF_GWSEL_MASK,
		.use_global_alpha = conf & R_DP_COM_CONF_GWAM_MASK,
		.global_alpha = FIELD_EX32(window, DP_WINDOW, ALPHA),
		.use_colour_key = conf & R_DP_COM_CONF_GWCKE_MASK,
		.colour_key = FIELD_EX32(window, DP_WINDOW, COLOUR_KEY),
	};
	if (conf & R_DP_COM_CONF_FG_EN_MASK)
		s->frame.foreground = start_channel(s, CHANNEL_FOREGROUND);
	raise_status(s, IRQ_DP_START);
}

static void start_frame(Imx6Ipu *s)
{
	s->frames++;
	raise_status(s, IRQ_DI0_VSYNC);
	if (shadow_mode(s) != SRM_OFF)
		load_shadow(s);
	if (stalled_reason(s))
		s->frame = (IpuFrame){ 0 };
	else
		latch_frame(s);
	timer_mod(s->timer, s->frame_start_ns + SCAN_NS);
}

static void end_frame(Imx6Ipu *s)
{
	int64_t late =
		qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - s->frame_start_ns;

	if (s->frame.background.enabled) {
		raise_status(s, IRQ_END_OF_FRAME(CHANNEL_BACKGROUND));
		raise_status(s, IRQ_DP_END);
	}
	if (s->frame.foreground.enabled)
		raise_status(s, IRQ_END_OF_FRAME(CHANNEL_FOREGROUND));
	/* A busy host skips frames, and keeps the phase. */
	s->frame_start_ns += MAX(late / FRAME_NS, 1) * FRAME_NS;
	timer_mod(s->timer, s->frame_start_ns);
}

static void on_timer(void *opaque)
{
	Imx6Ipu *s = opaque;

	/* Without a pixel clock the frame stands still, and no flip ends. */
	if (clocks_pixel_stop_reason(s->ccm)) {
		timer_mod(s->timer,
			  qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + FRAME_NS);
		return;
	}
	s->scanning = !s->scanning;
	if (s->scanning)
		start_frame(s);
	else
		end_frame(s);
	update_irq(s);
}

/* The clock starts with a blanking interval. */
static void update_clock(Imx6Ipu *s)
{
	if (!clock_runs(s)) {
		timer_del(s->timer);
		s->frame = (IpuFrame){ 0 };
		s->scanning = false;
	} else if (!timer_pending(s->timer)) {
		s->frame_start_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) +
				    FRAME_NS - SCAN_NS;
		timer_mod(s->timer, s->frame_start_ns);
	}
}

static uint64_t ipu_read(void *opaque, hwaddr offset, unsigned size)
{
	return IMX6_IPU(opaque)->regs[offset / 4];
}

/* Writing 1 sets a ready bit, or clears it while IPU_GPR says so. */
static uint32_t written_ready(const Imx6Ipu *s, uint32_t old, uint32_t value,
			      uint32_t clear_flag)
{
	return s->regs[R_GPR] & clear_flag ? old & ~value : old | value;
}

static uint32_t written_value(const Imx6Ipu *s, hwaddr offset, uint32_t value)
{
	uint32_t old = s->regs[offset / 4];

	if (offset - A_INT_STAT < 4 * INT_REGISTERS)
		return old & ~value;
	switch (offset) {
	case A_CUR_BUF:
		return old & ~value;
	case A_BUF0_RDY:
		return written_ready(s, old, value, R_GPR_CLEAR_BUF0_RDY_MASK);
	case A_BUF1_RDY:
		return written_ready(s, old, value, R_GPR_CLEAR_BUF1_RDY_MASK);
	case A_MEM_RST:
		return value & ~R_MEM_RST_START_MASK;
	case A_IDMAC_CH_BUSY:
		return old;
	default:
		return value;
	}
}

static void ipu_write(void *opaque, hwaddr offset, uint64_t value,
		      unsigned size)
{
	Imx6Ipu *s = opaque;

	s->regs[offset / 4] = written_value(s, offset, value);
	if (offset == A_MEM_RST && value & R_MEM_RST_START_MASK)
		memset(&s->regs[R_CPMEM], 0, CHANNELS * IPU_CHANNEL_BYTES);
	if (shadow_mode(s) == SRM_NOW)
		load_shadow(s);
	update_clock(s);
	update_irq(s);
}

static const MemoryRegionOps ipu_ops = {
	.read = ipu_read,
	.write = ipu_write,
	WORD_REGISTERS,
};

static void ipu_reset(DeviceState *dev)
{
	Imx6Ipu *s = IMX6_IPU(dev);

	memset(s->regs, 0, IPU_MMIO_SIZE);
	update_clock(s);
	update_irq(s);
}

static char *get_dark_reason(Object *obj, Error **errp)
{
	return g_strdup(ipu_dark_reason(IMX6_IPU(obj)) ?: "");
}

static void ipu_init(Object *obj)
{
	Imx6Ipu *s = IMX6_IPU(obj);

	s->regs = g_malloc0(IPU_MMIO_SIZE);
	s->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, on_timer, s);
	memory_region_init_io(&s->mmio, obj, &ipu_ops, s, TYPE_IMX6_IPU,
			      IPU_MMIO_SIZE);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	sysbus_init_irq(SYS_BUS_DEVICE(s), &s->irq);
	object_property_add_uint64_ptr(obj, "frames", &s->frames,
				       OBJ_PROP_FLAG_READ);
	object_property_add_str(obj, "dark-reason", get_dark_reason, NULL);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_IPU, Imx6Ipu, ipu_init, ipu_reset)
