// SPDX-License-Identifier: BSD-2-Clause
/* Checks of the display, and of what else must simply work. */
#include <glob.h>
#include <imx6q/devices.h>
#include <rushmore/admin.h>
#include <unistd.h>

#include "selftest.h"

#define FLIPS_TIMED 6
#define SECONDS_TO_TRY 10

/* As the display needs them. The rate shows in the flips. */
static const struct setting {
	const char *name;
	uint32_t address, mask, value;
} pixel_path[] = {
	{ "CCM_ANALOG_PLL_VIDEO", IMX6_ANATOP + 0xa0, 0x80013000, 0x80002000 },
	{ "CCM_CS2CDR", IMX6_CCM + 0x2c, 0xe00, 0 },
	{ "CCM_CSCMR2", IMX6_CCM + 0x20, 0x400, 0x400 },
	{ "CCM_CHSCCDR", IMX6_CCM + 0x34, 0x7, 0x3 },
	{ "CCM_CCGR3", IMX6_CCM + 0x74, 0x300f, 0x300f },
	{ "IOMUXC_GPR2", IMX6_IOMUXC + 0x08, 0x23, 0x21 },
};

bool pixel_clock_runs(void)
{
	for (size_t i = 0; i < COUNT(pixel_path); i++) {
		uint32_t value = read_register(pixel_path[i].address);

		if ((value & pixel_path[i].mask) != pixel_path[i].value) {
			note("%s is %#x", pixel_path[i].name, value);
			return false;
		}
	}
	return true;
}

static double time_of_next_flip(double deadline)
{
	uint32_t front = probe(RM_PROBE_FLIP);

	while (probe(RM_PROBE_FLIP) == front && seconds_now() < deadline)
		usleep(200);
	return seconds_now();
}

/* Being kept waiting spoils a measurement, so this tries more than once. */
bool display_flips_at_60_hz(void)
{
	double deadline = seconds_now() + SECONDS_TO_TRY, hz = 0;

	while (hz < 57 || hz > 63) {
		double start = time_of_next_flip(deadline), end = start;

		for (int i = 0; i < FLIPS_TIMED; i++)
			end = time_of_next_flip(deadline);
		if (end >= deadline)
			break;
		hz = FLIPS_TIMED / (end - start);
	}
	note("%.0f", hz);
	return hz >= 57 && hz <= 63;
}

bool display_keeps_up(void)
{
	uint32_t errors;

	probe(RM_PROBE_DISPLAY_ERRORS);
	sleep(1);
	errors = probe(RM_PROBE_DISPLAY_ERRORS);
	if (errors)
		note("IPU_INT_STAT_5 and 10 have %#x", errors);
	return !errors;
}

bool backlight_is_driven(void)
{
	return probe(RM_PROBE_BACKLIGHT);
}

bool usb_finds_a_device(void)
{
	double deadline = seconds_now() + SECONDS_TO_TRY;
	glob_t found;

	while (glob("/sys/bus/usb/devices/[1-9]-[1-9]", 0, NULL, &found)) {
		if (seconds_now() > deadline)
			return false;
		usleep(100000);
	}
	globfree(&found);
	return true;
}

bool note_identity(void)
{
	struct rushmore_identity identity;

	REQUIRE(!rushmore_get_identity(&identity));
	for (size_t i = 0; i < sizeof(identity.device_key); i++)
		note("%02x", identity.device_key[i]);
	return true;
}
