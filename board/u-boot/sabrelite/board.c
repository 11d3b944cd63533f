// SPDX-License-Identifier: GPL-2.0
/* The little of the SABRE Lite that U-Boot must set up. */
#include <common.h>
#include <asm/arch/mx6-pins.h>
#include <asm/global_data.h>
#include <asm/mach-imx/iomux-v3.h>
#include <init.h>

#include "memory_map.h"

DECLARE_GLOBAL_DATA_PTR;

/* Only the output. Linux connects its own console's input. */
#define CONSOLE_PAD                                            \
	NEW_PAD_CTRL(MX6_PAD_EIM_D26__UART2_TX_DATA,           \
		     PAD_CTL_PUS_100K_UP | PAD_CTL_SPEED_MED | \
			     PAD_CTL_DSE_40ohm | PAD_CTL_HYS)

#define FLASH_PAD_CONTROL \
	(PAD_CTL_HYS | PAD_CTL_SPEED_MED | PAD_CTL_DSE_40ohm | PAD_CTL_SRE_FAST)

int board_early_init_f(void)
{
	gd->flags |= GD_FLG_DISABLE_CONSOLE;
	imx_iomux_v3_setup_pad(CONSOLE_PAD);
	return 0;
}

int dram_init(void)
{
	gd->ram_size = SZ_1G;
	return 0;
}

/* U-Boot moves itself to the top, and must keep clear of OP-TEE's place. */
phys_size_t board_get_usable_ram_top(phys_size_t total_size)
{
	return RM_LINUX_RAM_BASE + RM_LINUX_RAM_SIZE;
}

int board_init(void)
{
	static const iomux_v3_cfg_t flash_pads[] = {
		MX6_PAD_EIM_D16__ECSPI1_SCLK,
		MX6_PAD_EIM_D17__ECSPI1_MISO,
		MX6_PAD_EIM_D18__ECSPI1_MOSI,
		MX6_PAD_EIM_D19__ECSPI1_SS1,
	};

	for (int i = 0; i < ARRAY_SIZE(flash_pads); i++)
		imx_iomux_v3_setup_pad(
			NEW_PAD_CTRL(flash_pads[i], FLASH_PAD_CONTROL));
	return 0;
}
