// SPDX-License-Identifier: GPL-2.0-or-later
/* Draws the latched frame. It runs only for a screenshot or a VNC viewer. */
#include "qemu/osdep.h"
#include "ui/console.h"
#include "ipu.h"

#define OPAQUE 0xff
#define RGB_MASK 0x00ffffff
#define RGB666_MASK 0x00fcfcfc
#define MAX_PIXEL_BYTES 4

static const unsigned argb_shifts[COMPONENTS] = { 16, 8, 0, 24 };

/* A plane, with each value of each component ready to be ORed into ARGB. */
typedef struct Source {
	const BusView *view;
	const IpuPlane *plane;
	uint32_t argb[COMPONENTS][256];
} Source;

/* The IPU fills a narrow component's low bits by repeating it. */
static uint8_t widen(unsigned value, unsigned bits)
{
	unsigned wide = value << (8 - bits);

	for (unsigned filled = bits; filled < 8; filled += bits)
		wide |= wide >> bits;
	return wide;
}

static void source_init(Source *source, const Imx6Ipu *s, const IpuPlane *plane)
{
	source->view = bus_port_view(s->port);
	source->plane = plane;
	for (unsigned n = 0; n < COMPONENTS; n++) {
		unsigned bits = plane->components[n].bits;
		uint32_t absent = n == ALPHA ? OPAQUE : 0;

		for (unsigned value = 0; value < BIT(bits); value++)
			source->argb[n][value] =
				(bits ? widen(value, bits) : absent)
				<< argb_shifts[n];
	}
}

/* Reads up to @room pixels of row @y as ARGB, and returns how many. */
static unsigned read_row(const Source *source, unsigned y, uint32_t *row,
			 unsigned room)
{
	const IpuPlane plane = *source->plane;
	unsigned width = MIN(plane.width, room);
	/* Every pixel is loaded as a whole word, the last one too. */
	uint8_t raw[(PANEL_WIDTH + 1) * MAX_PIXEL_BYTES] = { 0 };

	if (!plane.enabled || y >= plane.height)
		return 0;
	bus_peek(source->view, plane.addr + (hwaddr)y * plane.stride, raw,
		 width * plane.pixel_bytes);
	for (unsigned x = 0; x < width; x++) {
		uint32_t pixel = ldl_le_p(raw + x * plane.pixel_bytes);
		uint32_t argb = 0;

		for (unsigned n = 0; n < COMPONENTS; n++)
			argb |= source->argb[n][pixel >> plane.components[n]
								 .shift &
						(BIT(plane.components[n].bits) -
						 1)];
		row[x] = argb;
	}
	return width;
}

static uint32_t blend(const IpuFrame *frame, uint32_t top, uint32_t bottom)
{
	unsigned alpha = frame->use_global_alpha ? frame->global_alpha :
						   top >> argb_shifts[ALPHA];
	uint32_t mixed = 0;

	if (!alpha ||
	    (frame->use_colour_key && (top & RGB_MASK) == frame->colour_key))
		return bottom;
	if (alpha == OPAQUE)
		return top;
	for (unsigned shift = 0; shift < 24; shift += 8) {
		unsigned sum = extract32(top, shift, 8) * alpha +
			       extract32(bottom, shift, 8) * (OPAQUE - alpha);

		mixed |= (sum + OPAQUE / 2) / OPAQUE << shift;
	}
	return mixed;
}

static void overlay_row(const IpuFrame *frame, const Source *foreground,
			unsigned y, uint32_t *row)
{
	uint32_t pixels[PANEL_WIDTH];
	unsigned width;

	if (y < frame->foreground_y || frame->foreground_x >= PANEL_WIDTH)
		return;
	width = read_row(foreground, y - frame->foreground_y, pixels,
			 PANEL_WIDTH - frame->foreground_x);
	row += frame->foreground_x;
	for (unsigned x = 0; x < width; x++)
		row[x] = frame->foreground_on_top ?
				 blend(frame, pixels[x], row[x]) :
				 blend(frame, row[x], pixels[x]);
}

static void draw_frame(const Imx6Ipu *s, uint32_t *panel)
{
	uint32_t depth =
		iomuxc_lvds0_is_24_bit(s->iomuxc) ? RGB_MASK : RGB666_MASK;
	Source background, foreground;

	source_init(&background, s, &s->frame.background);
	source_init(&foreground, s, &s->frame.foreground);
	for (unsigned y = 0; y < PANEL_HEIGHT; y++) {
		uint32_t row[PANEL_WIDTH] = { 0 };

		read_row(&background, y, row, PANEL_WIDTH);
		overlay_row(&s->frame, &foreground, y, row);
		for (unsigned x = 0; x < PANEL_WIDTH; x++)
			panel[y * PANEL_WIDTH + x] = row[x] & depth;
	}
}

static void panel_update(void *opaque)
{
	const Imx6Ipu *s = opaque;
	uint32_t *panel = surface_data(qemu_console_surface(s->console));

	if (ipu_dark_reason(s))
		memset(panel, 0, PANEL_WIDTH * PANEL_HEIGHT * sizeof(*panel));
	else
		draw_frame(s, panel);
	dpy_gfx_update_full(s->console);
}

static const GraphicHwOps panel_ops = {
	.gfx_update = panel_update,
};

void ipu_panel_init(Imx6Ipu *s)
{
	s->console = graphic_console_init(DEVICE(s), 0, &panel_ops, s);
	qemu_console_resize(s->console, PANEL_WIDTH, PANEL_HEIGHT);
}
