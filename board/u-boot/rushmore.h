/* SPDX-License-Identifier: GPL-2.0 */
/* Installed as include/configs/rushmore.h: what U-Boot's Kconfig cannot say. */
#ifndef CONFIGS_RUSHMORE_H
#define CONFIGS_RUSHMORE_H

#include "mx6_common.h"

#define CONFIG_MXC_UART_BASE UART2_BASE
#define CONFIG_SYS_SDRAM_BASE MMDC0_ARB_BASE_ADDR
#define CONFIG_SYS_INIT_RAM_ADDR IRAM_BASE_ADDR
#define CONFIG_SYS_INIT_RAM_SIZE IRAM_SIZE
#define CFG_SYS_FSL_ESDHC_ADDR 0

#endif
