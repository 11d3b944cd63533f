/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The panel's touch controller, a FocalTech FT5x06, and its wiring. */
#ifndef HW_RUSHMORE_FT5X06_H
#define HW_RUSHMORE_FT5X06_H

#include "hw/arm/fsl-imx6.h"
#include "iomuxc.h"

void ft5x06_attach(FslIMX6State *soc, const Imx6Iomuxc *iomuxc);

#endif
