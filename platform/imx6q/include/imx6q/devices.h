/* SPDX-License-Identifier: BSD-2-Clause */
/* The i.MX6Q devices that Linux or the sandbox comes near. */
#ifndef IMX6Q_DEVICES_H
#define IMX6Q_DEVICES_H

/* The SCU, the GIC and the cores' timers. */
#define IMX6_MPCORE 0x00a00000
#define IMX6_L2 0x00a02000
#define IMX6_AIPS1 0x02000000
#define IMX6_ECSPI1 0x02008000
#define IMX6_GPT 0x02098000
#define IMX6_GPIO1 0x0209c000
#define IMX6_GPIO5 0x020ac000
#define IMX6_GPIO6 0x020b0000
#define IMX6_GPIO7 0x020b4000
#define IMX6_CCM 0x020c4000
#define IMX6_ANATOP 0x020c8000
#define IMX6_USBPHY1 0x020c9000
#define IMX6_SRC 0x020d8000
#define IMX6_GPC 0x020dc000
#define IMX6_IOMUXC 0x020e0000
#define IMX6_USB 0x02184000
#define IMX6_ENET 0x02188000
#define IMX6_USDHC3 0x02198000
#define IMX6_I2C(n) (0x0219c000 + 0x4000 * (n))
#define IMX6_UART2 0x021e8000
#define IMX6_IPU1 0x02600000 /* from its common registers */
#define IMX6_IPU1_SIZE 0x200000

#endif
