// SPDX-License-Identifier: BSD-2-Clause
/*
 * Starts the display's clocks. The pixel clock is PLL5 at
 * 995.4 MHz, halved, over 7 for LVDS: 71.1 MHz.
 */
#include <hal/util.h>

#include "starter.h"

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

static void start_pll5(uint32_t anatop)
{
	/* 24 MHz * (41 + 19 / 40) */
	put(anatop + PLL5_NUMERATOR, 19);
	put(anatop + PLL5_DENOMINATOR, 40);
	change(anatop + MISC2, MISC2_VIDEO_DIVIDER_MASK, 0);
	change(anatop + PLL5,
	       PLL_MULTIPLIER_MASK | PLL5_POST_DIVIDER_MASK | PLL_POWER_DOWN,
	       41 | PLL5_POST_DIVIDE_BY_2);
	await(anatop + PLL5, PLL_LOCKED, PLL_LOCKED);
	change(anatop + PLL5, PLL_BYPASS, PLL_ENABLE);
}

/*
 * The LDB's clock mux glitches, and its divider then locks up, unless both
 * inputs are stopped at each step. So go from the reset source, 3, to PLL5, 0,
 * by way of 7 and 4, with PLL5 still off. Sources 3 and 4 stop once both come
 * from PLL3, and that is bypassed.
 */
static void feed_ldb_from_pll5(uint32_t ccm)
{
	static const uint8_t steps[] = { 7, 4, 0 };

	change(ccm + CLK_CCDR, 0, CCDR_SKIP_MMDC_CH1_HANDSHAKE);
	change(ccm + CLK_CBCMR, CBCMR_PERIPH2_FROM_PLL2, 0);
	change(ccm + CLK_CBCDR, 0, CBCDR_PERIPH2_FROM_CLK2);
	await(ccm + CLK_CDHIPR, UINT32_MAX, 0);
	change(ccm + CLK_CCSR, 0, CCSR_BYPASS_PLL3);
	for (size_t i = 0; i < HAL_COUNT(steps); i++)
		change(ccm + CLK_CS2CDR, CS2CDR_LDB_DI0_SOURCE(7),
		       CS2CDR_LDB_DI0_SOURCE(steps[i]));
	change(ccm + CLK_CCSR, CCSR_BYPASS_PLL3, 0);
	change(ccm + CLK_CBCDR, CBCDR_PERIPH2_FROM_CLK2, 0);
	await(ccm + CLK_CDHIPR, UINT32_MAX, 0);
}

void start_clocks(void)
{
	uint32_t anatop = PERIPHERAL(IMX6_ANATOP);
	uint32_t ccm = PERIPHERAL(IMX6_CCM);

	change(ccm + CLK_CCGR3, CCGR3_IPU1_DI0 | CCGR3_LDB_DI0, 0);
	change(anatop + PLL5, PLL_ENABLE, PLL_POWER_DOWN);
	feed_ldb_from_pll5(ccm);
	start_pll5(anatop);

	change(ccm + CLK_CSCMR2, 0, CSCMR2_LDB_DI0_DIVIDE_BY_7);
	change(ccm + CLK_CHSCCDR, CHSCCDR_IPU1_DI0_MASK,
	       CHSCCDR_IPU1_DI0_FROM_LDB_DI0);
	change(ccm + CLK_CCGR3, 0, CCGR3_IPU1 | CCGR3_IPU1_DI0 | CCGR3_LDB_DI0);
	change(ccm + CLK_CCGR4, 0, CCGR4_PWM4);
}
