// SPDX-License-Identifier: GPL-2.0
/* The little of the SABRE Lite that U-Boot must set up. */
#include <common.h>
#include <asm/arch/mx6-pins.h>
#include <asm/global_data.h>
#include <asm/mach-imx/iomux-v3.h>
#include <init.h>

#include "memory_map.h"

DECLARE_GLOBAL_DATA_PTR;

#define UART_PAD(pad)                                                         \
	NEW_PAD_CTRL(MX6_PAD_##pad, PAD_CTL_PUS_100K_UP | PAD_CTL_SPEED_MED | \
					    PAD_CTL_DSE_40ohm | PAD_CTL_HYS)

/* Only the outputs. Linux connects its own console's input. */
static const iomux_v3_cfg_t uart_pads[] = {
	UART_PAD(SD3_DAT7__UART1_TX_DATA),
	UART_PAD(EIM_D26__UART2_TX_DATA),
};

int board_early_init_f(void)
{
	gd->flags |= GD_FLG_DISABLE_CONSOLE;
	imx_iomux_v3_setup_multiple_pads(uart_pads, ARRAY_SIZE(uart_pads));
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
	return 0;
}
