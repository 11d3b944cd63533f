/* SPDX-License-Identifier: GPL-2.0-or-later */
/* IPU1's synchronous display flow, through DI0 and LVDS0 to the panel. */
#ifndef HW_RUSHMORE_IPU_H
#define HW_RUSHMORE_IPU_H

#include "qemu/timer.h"
#include "backlight.h"
#include "bus.h"

#define TYPE_IMX6_IPU "imx6-ipu"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Ipu, IMX6_IPU)

#define PANEL_WIDTH 1280
#define PANEL_HEIGHT 800
#define IPU_MMIO_SIZE 0x400000
#define IPU_CHANNEL_BYTES 64

enum {
	RED,
	GREEN,
	BLUE,
	ALPHA,
	COMPONENTS
};

typedef struct IpuComponent {
	unsigned shift;
	unsigned bits; /* 0 if the pixel has no such component */
} IpuComponent;

typedef struct IpuPlane {
	bool enabled;
	uint32_t addr;
	unsigned width;
	unsigned height;
	unsigned stride;
	unsigned pixel_bytes;
	IpuComponent components[COMPONENTS];
} IpuPlane;

/* What the IPU latched when the present frame began. */
typedef struct IpuFrame {
	IpuPlane background;
	IpuPlane foreground;
	unsigned foreground_x;
	unsigned foreground_y;
	bool foreground_on_top;
	/* These apply to the plane on top. */
	bool use_global_alpha;
	uint8_t global_alpha;
	bool use_colour_key;
	uint32_t colour_key;
} IpuFrame;

struct Imx6Ipu {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	qemu_irq irq;
	QEMUTimer *timer;
	QemuConsole *console;
	const BusPort *port;
	const Imx6Iomuxc *iomuxc;
	const IMX6CCMState *ccm;
	const Backlight *backlight;

	uint32_t *regs; /* the whole register window, memories included */
	IpuFrame frame;
	bool scanning; /* as against blanking */
	int64_t frame_start_ns;
	uint64_t frames;
};

/* ipu.c: the setting that keeps the panel black, or NULL. */
const char *ipu_dark_reason(const Imx6Ipu *s);

/* ipu-cpmem.c: decodes one channel's parameters. */
IpuPlane ipu_cpmem_plane(const uint32_t *channel, bool second_buffer);

/* ipu-panel.c */
void ipu_panel_init(Imx6Ipu *s);

#endif
