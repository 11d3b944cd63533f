/* SPDX-License-Identifier: BSD-2-Clause */
/* The registers that the starter sets up, and the firmware then uses. */
#ifndef IMX6Q_OVERLAY_H
#define IMX6Q_OVERLAY_H

#define IPU_FOREGROUND 27 /* its DMA channel */

/* From IMX6_IPU1. */
#define IPU_SRM_PRI2 0x0a4
#define IPU_SRM_DP_MASK (3U << 3)
#define IPU_SRM_DP_AT_NEXT_FRAME (1U << 3)
#define IPU_CURRENT_BUFFER 0x23c
#define IPU_BUFFER_READY(buffer) (0x268 + 8 * (buffer))
#define IPU_DP_CONF 0x140000
/* The foreground is on, and on top by each pixel's own alpha. */
#define IPU_DP_OVERLAY 3U

/* Of GPIO5. The CSU closes that, and with it GPIO6, to Linux. */
#define LED_PIN (1U << 19)

#endif
