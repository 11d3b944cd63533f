/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the registers of QEMU's clock controller mean for the cores and the panel. */
#ifndef HW_RUSHMORE_CLOCKS_H
#define HW_RUSHMORE_CLOCKS_H

#include "hw/misc/imx6_ccm.h"

bool clocks_can_run_cores_at(unsigned mhz);
/* As the boot ROM would, or a boot loader after it. */
void clocks_run_cores_at(IMX6CCMState *ccm, unsigned mhz);
uint32_t clocks_core_hz(const IMX6CCMState *ccm);

/* The setting that leaves IPU1's DI0 without a pixel clock, or NULL. */
const char *clocks_pixel_stop_reason(const IMX6CCMState *ccm);
/* If it has one. */
uint32_t clocks_pixel_hz(const IMX6CCMState *ccm);
bool clocks_pwm4_runs(const IMX6CCMState *ccm);
bool clocks_ecspi1_runs(const IMX6CCMState *ccm);
bool clocks_i2c3_runs(const IMX6CCMState *ccm);

#endif
