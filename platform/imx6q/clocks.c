// SPDX-License-Identifier: BSD-2-Clause
/*
 * Reads the cores' clock, and starts the display's. The pixel clock is PLL5 at
 * 995.4 MHz, halved, over 7 for LVDS: 71.1 MHz.
 */
#include <imx-regs.h>
#include <io.h>
#include <util.h>

#include "display.h"

#define PLL1 0x00
#define PLL1_STEP_KHZ 12000
#define PLL5 0xa0
#define PLL_MULTIPLIER_MASK GENMASK_32(6, 0)
#define PLL_POWER_DOWN BIT32(12)
#define PLL_ENABLE BIT32(13)
#define PLL_BYPASS BIT32(16)
#define PLL5_POST_DIVIDER_MASK GENMASK_32(20, 19)
#define PLL5_POST_DIVIDE_BY_2 BIT32(19)
#define PLL_LOCKED BIT32(31)
#define PLL5_NUMERATOR 0xb0
#define PLL5_DENOMINATOR 0xc0
#define MISC2 0x170
#define MISC2_VIDEO_DIVIDER_MASK GENMASK_32(31, 30)

#define CLK_CCDR 0x04
#define CCDR_SKIP_MMDC_CH1_HANDSHAKE BIT32(16)
#define CLK_CCSR 0x0c
#define CCSR_BYPASS_PLL3 BIT32(0)
#define CCSR_BYPASS_PLL1 BIT32(2)
#define CLK_CACRR 0x10
#define CACRR_DIVIDER_MASK GENMASK_32(2, 0)
#define CLK_CBCDR 0x14
#define CBCDR_PERIPH2_FROM_CLK2 BIT32(26)
#define CLK_CBCMR 0x18
#define CBCMR_PERIPH2_FROM_PLL2 BIT32(20)
#define CLK_CSCMR2 0x20
#define CSCMR2_LDB_DI0_DIVIDE_BY_7 BIT32(10)
#define CLK_CS2CDR 0x2c
#define CS2CDR_LDB_DI0_SOURCE(source) SHIFT_U32(source, 9)
#define CLK_CHSCCDR 0x34
#define CHSCCDR_IPU1_DI0_MASK GENMASK_32(2, 0)
#define CHSCCDR_IPU1_DI0_FROM_LDB_DI0 3
#define CLK_CDHIPR 0x48
#define CLK_CCGR3 0x74
#define CCGR3_IPU1 GENMASK_32(1, 0)
#define CCGR3_IPU1_DI0 GENMASK_32(3, 2)
#define CCGR3_LDB_DI0 GENMASK_32(13, 12)
#define CLK_CCGR4 0x78
#define CCGR4_PWM4 GENMASK_32(23, 22)

uint32_t clocks_core_khz(void)
{
	uint32_t pll = io_read32(hal_register(ANATOP_BASE + PLL1));
	vaddr_t ccm = hal_register(CCM_BASE);

	if ((pll & PLL_BYPASS) ||
	    (io_read32(ccm + CLK_CCSR) & CCSR_BYPASS_PLL1))
		return 0;
	return (pll & PLL_MULTIPLIER_MASK) * PLL1_STEP_KHZ /
	       ((io_read32(ccm + CLK_CACRR) & CACRR_DIVIDER_MASK) + 1);
}

static void start_pll5(vaddr_t anatop)
{
	/* 24 MHz * (41 + 19 / 40) */
	io_write32(anatop + PLL5_NUMERATOR, 19);
	io_write32(anatop + PLL5_DENOMINATOR, 40);
	io_clrbits32(anatop + MISC2, MISC2_VIDEO_DIVIDER_MASK);
	io_clrsetbits32(anatop + PLL5,
			PLL_MULTIPLIER_MASK | PLL5_POST_DIVIDER_MASK |
				PLL_POWER_DOWN,
			41 | PLL5_POST_DIVIDE_BY_2);
	display_await(anatop + PLL5, PLL_LOCKED, PLL_LOCKED);
	io_clrsetbits32(anatop + PLL5, PLL_BYPASS, PLL_ENABLE);
}

/*
 * The LDB's clock mux glitches, and its divider then locks up, unless both
 * inputs are stopped at each step. So go from the reset source, 3, to PLL5, 0,
 * by way of 7 and 4, with PLL5 still off. Sources 3 and 4 stop once both come
 * from PLL3, and that is bypassed.
 */
static void feed_ldb_from_pll5(vaddr_t ccm)
{
	static const uint8_t steps[] = { 7, 4, 0 };

	io_setbits32(ccm + CLK_CCDR, CCDR_SKIP_MMDC_CH1_HANDSHAKE);
	io_clrbits32(ccm + CLK_CBCMR, CBCMR_PERIPH2_FROM_PLL2);
	io_setbits32(ccm + CLK_CBCDR, CBCDR_PERIPH2_FROM_CLK2);
	display_await(ccm + CLK_CDHIPR, UINT32_MAX, 0);
	io_setbits32(ccm + CLK_CCSR, CCSR_BYPASS_PLL3);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		io_clrsetbits32(ccm + CLK_CS2CDR, CS2CDR_LDB_DI0_SOURCE(7),
				CS2CDR_LDB_DI0_SOURCE(steps[i]));
	io_clrbits32(ccm + CLK_CCSR, CCSR_BYPASS_PLL3);
	io_clrbits32(ccm + CLK_CBCDR, CBCDR_PERIPH2_FROM_CLK2);
	display_await(ccm + CLK_CDHIPR, UINT32_MAX, 0);
}

void display_start_clocks(void)
{
	vaddr_t anatop = hal_register(ANATOP_BASE);
	vaddr_t ccm = hal_register(CCM_BASE);

	io_clrbits32(ccm + CLK_CCGR3, CCGR3_IPU1_DI0 | CCGR3_LDB_DI0);
	io_clrsetbits32(anatop + PLL5, PLL_ENABLE, PLL_POWER_DOWN);
	feed_ldb_from_pll5(ccm);
	start_pll5(anatop);

	io_setbits32(ccm + CLK_CSCMR2, CSCMR2_LDB_DI0_DIVIDE_BY_7);
	io_clrsetbits32(ccm + CLK_CHSCCDR, CHSCCDR_IPU1_DI0_MASK,
			CHSCCDR_IPU1_DI0_FROM_LDB_DI0);
	io_setbits32(ccm + CLK_CCGR3,
		     CCGR3_IPU1 | CCGR3_IPU1_DI0 | CCGR3_LDB_DI0);
	io_setbits32(ccm + CLK_CCGR4, CCGR4_PWM4);
}
