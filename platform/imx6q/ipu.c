// SPDX-License-Identifier: BSD-2-Clause
/* IPU1's two planes: Linux's framebuffer, and the overlay in front of it. */
#include <hal/overlay.h>
#include <io.h>
#include <mm/core_memprot.h>
#include <mm/core_mmu.h>
#include <util.h>

#include "display.h"

#define IPU1_COMMON_SIZE 0x00200000

#define CONF 0x000
#define CONF_DP BIT32(5)
#define CONF_DI0 BIT32(6)
#define CONF_DC BIT32(9)
#define CONF_DMFC BIT32(10)
#define SRM_PRI2 0x0a4
#define SRM_PRI2_DP_MASK GENMASK_32(4, 3)
#define SRM_PRI2_DP_AT_NEXT_FRAME BIT32(3)
#define DISP_GEN 0x0c4
#define DISP_GEN_CPU_WINDOW (BIT32(22) | SHIFT_U32(8, 18))
#define DISP_GEN_RELEASE_DI0 BIT32(24)
#define MEM_RST 0x0dc
#define MEM_RST_ALL GENMASK_32(22, 0)
#define MEM_RST_BUSY BIT32(31)
#define GPR 0x0e4
#define GPR_WRITES_CLEAR_READY 0xf0300000
#define DOUBLE_BUFFERED 0x150

#define IDMAC_ENABLE (IPU_IDMAC + 0x04)
#define IDMAC_PRIORITY (IPU_IDMAC + 0x14)
#define IDMAC_LOCK (IPU_IDMAC + 0x24)
#define IDMAC_LOCK_PLANES_8_BURSTS GENMASK_32(19, 16)

#define DMFC_DP_FIFOS (IPU_DMFC + 0x0c)
#define DMFC_DP_WATERMARKS (IPU_DMFC + 0x10)
#define DMFC_GENERAL (IPU_DMFC + 0x14)

#define DP_CONF (IPU_DP_SHADOW + 0x00)
#define DP_CONF_FOREGROUND BIT32(0)
#define DP_CONF_FOREGROUND_ON_TOP BIT32(1) /* by each pixel's own alpha */
#define DP_CONF_GLOBAL_ALPHA BIT32(2)
#define DP_ALPHA_AND_KEY (IPU_DP_SHADOW + 0x04)
#define DP_POSITION (IPU_DP_SHADOW + 0x08)

#define BOTH_PLANES (BIT32(IPU_BACKGROUND) | BIT32(IPU_FOREGROUND))

/* A channel's parameters are two 160-bit words, each padded to 256 bits. */
#define CPMEM_REGISTERS 16
#define WORD1 256

struct field {
	uint16_t first_bit;
	uint32_t value;
};

register_phys_mem_pgdir(MEM_AREA_IO_SEC, IPU1_COMMON_BASE, IPU1_COMMON_SIZE);

static vaddr_t ipu;

static void write_channel(unsigned int channel, const struct field *fields,
			  size_t count)
{
	vaddr_t base = ipu + IPU_CPMEM + channel * CPMEM_REGISTERS * 4;
	uint32_t registers[CPMEM_REGISTERS] = { 0 };

	for (size_t i = 0; i < count; i++) {
		uint64_t bits = (uint64_t)fields[i].value
				<< fields[i].first_bit % 32;

		registers[fields[i].first_bit / 32] |= (uint32_t)bits;
		registers[fields[i].first_bit / 32 + 1] |= bits >> 32;
	}
	for (size_t i = 0; i < CPMEM_REGISTERS; i++)
		io_write32(base + 4 * i, registers[i]);
}

/*
 * The defaults are 32 bits a pixel, and AXI id 0, which U-Boot's header gives the
 * bus's highest priority. Offsets count down from the top bit.
 */
static void describe_plane(unsigned int channel, paddr_t first, paddr_t second)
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

	write_channel(channel, fields, ARRAY_SIZE(fields));
}

/* The global alpha is 0. Turning the plane off instead would stall its flips. */
void display_hide_overlay(bool hidden)
{
	io_write32(ipu + DP_CONF, DP_CONF_FOREGROUND |
					  DP_CONF_FOREGROUND_ON_TOP |
					  (hidden ? DP_CONF_GLOBAL_ALPHA : 0));
	io_clrsetbits32(ipu + SRM_PRI2, SRM_PRI2_DP_MASK,
			SRM_PRI2_DP_AT_NEXT_FRAME);
}

static void start_planes(void)
{
	describe_plane(IPU_BACKGROUND, RM_LINUX_FB_BASE, RM_LINUX_FB_BASE);
	describe_plane(IPU_FOREGROUND, RM_DISPLAY_RAM_BASE,
		       RM_DISPLAY_RAM_BASE + HAL_OVERLAY_SIZE);
	io_write32(ipu + DOUBLE_BUFFERED, BOTH_PLANES);
	io_write32(ipu + IPU_CURRENT_BUFFER,
		   BOTH_PLANES); /* back to buffer 0 */
	io_write32(ipu + IDMAC_PRIORITY, BOTH_PLANES);
	io_write32(ipu + IDMAC_LOCK, IDMAC_LOCK_PLANES_8_BURSTS);

	/* Each plane gets a quarter of the FIFO. */
	io_write32(ipu + DMFC_DP_FIFOS, 0x5654);
	io_write32(ipu + DMFC_DP_WATERMARKS, 0x2020f6f6);
	io_write32(ipu + DMFC_GENERAL, 3);

	io_write32(ipu + DP_POSITION, 0);
	io_write32(ipu + DP_ALPHA_AND_KEY, 0);
	display_hide_overlay(false);
	io_write32(ipu + IDMAC_ENABLE, BOTH_PLANES);
}

void display_start_ipu(void)
{
	ipu = hal_register(IPU1_COMMON_BASE);

	io_write32(ipu + MEM_RST, MEM_RST_BUSY | MEM_RST_ALL);
	display_await(ipu + MEM_RST, MEM_RST_BUSY, 0);
	io_write32(ipu + DISP_GEN, DISP_GEN_CPU_WINDOW);

	start_planes();
	display_start_panel(ipu);
	io_setbits32(ipu + DISP_GEN, DISP_GEN_RELEASE_DI0);
	io_write32(ipu + CONF, CONF_DP | CONF_DI0 | CONF_DC | CONF_DMFC);
}

void display_select_buffer(unsigned int buffer)
{
	io_write32(ipu + IPU_BUFFER_READY(buffer), BIT32(IPU_FOREGROUND));
}

unsigned int hal_overlay_front(void)
{
	return io_read32(ipu + IPU_CURRENT_BUFFER) >> IPU_FOREGROUND & 1;
}

void hal_overlay_cancel(unsigned int buffer)
{
	io_write32(ipu + GPR, GPR_WRITES_CLEAR_READY);
	io_write32(ipu + IPU_BUFFER_READY(buffer), BIT32(IPU_FOREGROUND));
	io_write32(ipu + GPR, 0);
}
