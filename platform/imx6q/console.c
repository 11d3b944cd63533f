// SPDX-License-Identifier: BSD-2-Clause
/*
 * UART1, for output only, at 115200 baud with 8 bits and no parity. OP-TEE's
 * driver expects to find it running, and no boot loader starts it.
 */
#include <hal/hooks.h>
#include <hal/platform.h>
#include <imx-regs.h>
#include <util.h>

#define TX_PAD_MUX 0x2a8 /* SD3_DAT7 */
#define PAD_AS_UART1 1

#define UCR1 0x80
#define UCR1_ENABLE BIT32(0)
#define UCR2 0x84
#define UCR2_OUT_OF_RESET BIT32(0)
#define UCR2_TRANSMIT BIT32(2)
#define UCR2_8_BITS BIT32(5)
#define UCR2_IGNORE_RTS BIT32(14)
#define UCR3 0x88
#define UCR3_MUXED BIT32(2) /* the i.MX6 requires it */
#define UFCR 0x90
#define UFCR_HALVE_CLOCK SHIFT_U32(4, 7)
#define UFCR_LEAST_THRESHOLDS (SHIFT_U32(2, 10) | 1)
#define UBIR 0xa4
#define UBMR 0xa8

#define CLOCK_HZ 80000000
#define BAUD 115200

void hal_start_console(void)
{
	hal_register_write(IOMUXC_BASE + TX_PAD_MUX, PAD_AS_UART1);
	hal_register_write(UART1_BASE + UCR3, UCR3_MUXED);
	hal_register_write(UART1_BASE + UFCR,
			   UFCR_HALVE_CLOCK | UFCR_LEAST_THRESHOLDS);
	/* The baud rate is the halved clock / 16 * (UBIR + 1) / (UBMR + 1). */
	hal_register_write(UART1_BASE + UBIR, 16 - 1);
	hal_register_write(UART1_BASE + UBMR, CLOCK_HZ / 2 / BAUD - 1);
	hal_register_write(UART1_BASE + UCR2,
			   UCR2_OUT_OF_RESET | UCR2_TRANSMIT | UCR2_8_BITS |
				   UCR2_IGNORE_RTS);
	hal_register_write(UART1_BASE + UCR1, UCR1_ENABLE);
}
