// SPDX-License-Identifier: BSD-2-Clause
/* IPU1's two planes: Linux's framebuffer, and the overlay in front of it. */
#include <hal/overlay.h>
#include <hal/util.h>
#include <imx6q/overlay.h>

#include "starter.h"

#define CONF 0x000
#define CONF_DP BIT32(5)
#define CONF_DI0 BIT32(6)
#define CONF_DC BIT32(9)
#define CONF_DMFC BIT32(10)
#define DISP_GEN 0x0c4
#define DISP_GEN_CPU_WINDOW (BIT32(22) | SHIFT_U32(8, 18))
#define DISP_GEN_RELEASE_DI0 BIT32(24)
#define MEM_RST 0x0dc
#define MEM_RST_ALL GENMASK_32(22, 0)
#define MEM_RST_BUSY BIT32(31)
#define DOUBLE_BUFFERED 0x150

#define IDMAC_ENABLE (IPU_IDMAC + 0x04)
#define IDMAC_PRIORITY (IPU_IDMAC + 0x14)
#define IDMAC_LOCK (IPU_IDMAC + 0x24)
#define IDMAC_LOCK_PLANES_8_BURSTS GENMASK_32(19, 16)

#define DMFC_DP_FIFOS (IPU_DMFC + 0x0c)
#define DMFC_DP_WATERMARKS (IPU_DMFC + 0x10)
#define DMFC_GENERAL (IPU_DMFC + 0x14)

#define DP_ALPHA_AND_KEY (IPU_DP_CONF + 0x04)
#define DP_POSITION (IPU_DP_CONF + 0x08)

#define BOTH_PLANES (BIT32(IPU_BACKGROUND) | BIT32(IPU_FOREGROUND))

/* A channel's parameters are two 160-bit words, each padded to 256 bits. */
#define CPMEM_REGISTERS 16
#define WORD1 256

struct field {
	uint16_t first_bit;
	uint32_t value;
};

static void write_channel(unsigned int channel, const struct field *fields,
			  size_t count)
{
	uint32_t base = IPU + IPU_CPMEM + channel * CPMEM_REGISTERS * 4;
	uint32_t registers[CPMEM_REGISTERS] = { 0 };

	for (size_t i = 0; i < count; i++) {
		uint64_t bits = (uint64_t)fields[i].value
				<< fields[i].first_bit % 32;

		registers[fields[i].first_bit / 32] |= (uint32_t)bits;
		registers[fields[i].first_bit / 32 + 1] |= bits >> 32;
	}
	for (size_t i = 0; i < CPMEM_REGISTERS; i++)
		put(base + 4 * i, registers[i]);
}

/*
 * The defaults are 32 bits a pixel, and AXI id 0, which U-Boot's header gives the
 * bus's highest priority. Offsets count down from the top bit.
 */
static void describe_plane(unsigned int channel, uint32_t first,
			   uint32_t second)
{
	const struct field fields[] = {
		{ 125, RM_PANEL_WIDTH - 1 },
		{ 138, RM_PANEL_HEIGHT - 1 },
		{ WORD1 + 0, first / 8 },
		{ WORD1 + 29, second / 8 },
		{ WORD1 + 78, 16 - 1 }, /* pixels in a burst */
		{ WORD1 + 85, 7 }, /* RGB */
		{ WORD1 + 102, RM_PANEL_WIDTH * 4 - 1 }, /* stride */
		{ WORD1 + 116, 07777 }, /* four components of 8 bits */
		{ WORD1 + 128, 8 }, /* red */
		{ WORD1 + 133, 16 }, /* green */
		{ WORD1 + 138, 24 }, /* blue */
		{ WORD1 + 143, 0 }, /* alpha */
	};

	write_channel(channel, fields, HAL_COUNT(fields));
}

static void describe_planes(void)
{
	describe_plane(IPU_BACKGROUND, RM_LINUX_FB_BASE, RM_LINUX_FB_BASE);
	describe_plane(IPU_FOREGROUND, RM_DISPLAY_RAM_BASE,
		       RM_DISPLAY_RAM_BASE + HAL_OVERLAY_SIZE);
	put(IPU + DOUBLE_BUFFERED, BOTH_PLANES);
	put(IPU + IPU_CURRENT_BUFFER, BOTH_PLANES); /* back to buffer 0 */
	put(IPU + IDMAC_PRIORITY, BOTH_PLANES);
	put(IPU + IDMAC_LOCK, IDMAC_LOCK_PLANES_8_BURSTS);

	/* Each plane gets a quarter of the FIFO. */
	put(IPU + DMFC_DP_FIFOS, 0x5654);
	put(IPU + DMFC_DP_WATERMARKS, 0x2020f6f6);
	put(IPU + DMFC_GENERAL, 3);

	put(IPU + DP_POSITION, 0);
	put(IPU + DP_ALPHA_AND_KEY, 0);
	put(IPU + IPU_DP_CONF, IPU_DP_OVERLAY);
	change(IPU + IPU_SRM_PRI2, IPU_SRM_DP_MASK, IPU_SRM_DP_AT_NEXT_FRAME);
	put(IPU + IDMAC_ENABLE, BOTH_PLANES);
}

void start_planes(void)
{
	put(IPU + MEM_RST, MEM_RST_BUSY | MEM_RST_ALL);
	await(IPU + MEM_RST, MEM_RST_BUSY, 0);
	put(IPU + DISP_GEN, DISP_GEN_CPU_WINDOW);

	describe_planes();
	start_panel();
	change(IPU + DISP_GEN, 0, DISP_GEN_RELEASE_DI0);
	put(IPU + CONF, CONF_DP | CONF_DI0 | CONF_DC | CONF_DMFC);
}
