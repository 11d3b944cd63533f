/* SPDX-License-Identifier: BSD-2-Clause */
/* The backlight and Linux's plane, which the starter sets up and the self-test looks at. */
#ifndef IMX6Q_BACKDROP_H
#define IMX6Q_BACKDROP_H

#define IPU_BACKGROUND 23 /* its DMA channel */

#define BACKLIGHT_PAD_MUX 0x348 /* SD1_CMD */
#define PAD_AS_PWM4 2
#define PWM4 0x0208c000
#define PWM_CONTROL 0x00
#define PWM_ENABLE BIT32(0)

#endif
