// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/registerfields.h"
#include "clocks.h"

#define MHZ 1000000U
#define CRYSTAL_HZ (24ULL * MHZ)
#define PLL1_STEP_MHZ 12
#define PLL1_LEAST_MHZ 648
#define PLL1_MOST_MHZ 1296

FIELD(PLL, MULTIPLIER, 0, 7)
FIELD(PLL, POWER_DOWN, 12, 1)
FIELD(PLL, ENABLE, 13, 1)
FIELD(PLL, BYPASS, 16, 1)
FIELD(PLL, POST_DIVIDER, 19, 2)
FIELD(PLL, LOCKED, 31, 1)
FIELD(MISC2, VIDEO_DIVIDER, 30, 2)
FIELD(CACRR, DIVIDER, 0, 3)
FIELD(CSCMR2, LDB_DI0_BY_7, 10, 1)
FIELD(CS2CDR, LDB_DI0_SOURCE, 9, 3)
FIELD(CHSCCDR, IPU1_DI0_SOURCE, 0, 3)
FIELD(CCGR1, ECSPI1, 0, 2)
FIELD(CCGR2, I2C3, 10, 2)
FIELD(CCGR3, IPU1, 0, 2)
FIELD(CCGR3, IPU1_DI0, 2, 2)
FIELD(CCGR3, LDB_DI0, 12, 2)
FIELD(CCGR4, PWM4, 22, 2)

#define LDB_FROM_PLL5 0
#define DI0_FROM_LDB_DI0 3

bool clocks_can_run_cores_at(unsigned mhz)
{
	return mhz >= PLL1_LEAST_MHZ && mhz <= PLL1_MOST_MHZ &&
	       mhz % PLL1_STEP_MHZ == 0;
}

void clocks_run_cores_at(IMX6CCMState *ccm, unsigned mhz)
{
	ccm->analog[CCM_ANALOG_PLL_ARM] =
		R_PLL_LOCKED_MASK | R_PLL_ENABLE_MASK | mhz / PLL1_STEP_MHZ;
}

uint32_t clocks_core_hz(const IMX6CCMState *ccm)
{
	uint32_t pll = ccm->analog[CCM_ANALOG_PLL_ARM];
	uint32_t hz = FIELD_EX32(pll, PLL, MULTIPLIER) * PLL1_STEP_MHZ * MHZ;

	if (!hz || pll & R_PLL_BYPASS_MASK)
		hz = CRYSTAL_HZ;
	return hz / (FIELD_EX32(ccm->ccm[CCM_CACRR], CACRR, DIVIDER) + 1);
}

/* The LVDS bridge must share its clock with the DI, and only PLL5 has the rate. */
const char *clocks_pixel_stop_reason(const IMX6CCMState *ccm)
{
	uint32_t pll = ccm->analog[CCM_ANALOG_PLL_VIDEO];
	uint32_t gates = ccm->ccm[CCM_CCGR3];

	if (pll & R_PLL_POWER_DOWN_MASK || !(pll & R_PLL_ENABLE_MASK))
		return "PLL5 is powered down or not enabled in CCM_ANALOG_PLL_VIDEO";
	if (FIELD_EX32(ccm->ccm[CCM_CS2CDR], CS2CDR, LDB_DI0_SOURCE) !=
	    LDB_FROM_PLL5)
		return "LDB_DI0 is not fed by PLL5 in CCM_CS2CDR";
	if (FIELD_EX32(ccm->ccm[CCM_CHSCCDR], CHSCCDR, IPU1_DI0_SOURCE) !=
	    DI0_FROM_LDB_DI0)
		return "IPU1_DI0 is not fed by LDB_DI0 in CCM_CHSCCDR";
	if (!(gates & R_CCGR3_IPU1_MASK) || !(gates & R_CCGR3_IPU1_DI0_MASK) ||
	    !(gates & R_CCGR3_LDB_DI0_MASK))
		return "IPU1, its DI0 or LDB_DI0 is gated in CCM_CCGR3";
	return NULL;
}

static uint64_t pll5_hz(const IMX6CCMState *ccm)
{
	static const unsigned post_dividers[] = { 4, 2, 1, 1 };
	static const unsigned video_dividers[] = { 1, 2, 1, 4 };
	uint32_t pll = ccm->analog[CCM_ANALOG_PLL_VIDEO];
	uint64_t hz = CRYSTAL_HZ;

	if (!(pll & R_PLL_BYPASS_MASK))
		hz = hz * FIELD_EX32(pll, PLL, MULTIPLIER) +
		     hz * ccm->analog[CCM_ANALOG_PLL_VIDEO_NUM] /
			     MAX(ccm->analog[CCM_ANALOG_PLL_VIDEO_DENOM], 1);
	return hz / post_dividers[FIELD_EX32(pll, PLL, POST_DIVIDER)] /
	       video_dividers[FIELD_EX32(ccm->analog[PMU_MISC2], MISC2,
					 VIDEO_DIVIDER)];
}

uint32_t clocks_pixel_hz(const IMX6CCMState *ccm)
{
	bool by_7 = ccm->ccm[CCM_CSCMR2] & R_CSCMR2_LDB_DI0_BY_7_MASK;

	return MIN(pll5_hz(ccm) * (by_7 ? 1 : 2) / 7, UINT32_MAX);
}

bool clocks_pwm4_runs(const IMX6CCMState *ccm)
{
	return ccm->ccm[CCM_CCGR4] & R_CCGR4_PWM4_MASK;
}

bool clocks_ecspi1_runs(const IMX6CCMState *ccm)
{
	return ccm->ccm[CCM_CCGR1] & R_CCGR1_ECSPI1_MASK;
}

bool clocks_i2c3_runs(const IMX6CCMState *ccm)
{
	return ccm->ccm[CCM_CCGR2] & R_CCGR2_I2C3_MASK;
}
