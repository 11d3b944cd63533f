/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The select line of the board's SPI NOR flash, and a power cut while that is written. */
#ifndef HW_RUSHMORE_FLASH_H
#define HW_RUSHMORE_FLASH_H

#include "hw/arm/fsl-imx6.h"
#include "iomuxc.h"

/* At each reset. The power fails after `cut_after` writes and erases, unless that is 0. */
void flash_wire(FslIMX6State *soc, const Imx6Iomuxc *iomuxc,
		uint32_t cut_after);

#endif
