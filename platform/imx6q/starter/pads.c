// SPDX-License-Identifier: BSD-2-Clause
/* The pads of the LED, the I2C buses and the touch controller's interrupt, and small devices' clocks. */
#include <hal/util.h>
#include <imx6q/overlay.h>

#include "starter.h"

#define IOMUXC PERIPHERAL(IMX6_IOMUXC)
#define GPIO_DATA 0
#define GPIO_DIRECTION 4
#define AS_GPIO 5
#define LED_MUX 0x25c /* CSI0_MCLK */

/* The interrupt's wire goes to two pads. The first is GPIO6's, and the second Linux's. */
#define TOUCH_MUX 0x2e4 /* NANDF_CS0 */
#define LINUX_TOUCH_MUX 0x228 /* GPIO_9 */
#define AS_IDLE_ESAI_INPUT 0

#define READS_BACK BIT32(4)
#define OPEN_DRAIN_PULLED_UP 0x1b8b1
#define CCGR1 PERIPHERAL(IMX6_CCM + 0x6c)
#define CCGR1_ECSPI1 GENMASK_32(1, 0)
#define CCGR2 PERIPHERAL(IMX6_CCM + 0x70)
#define CCGR2_I2C GENMASK_32(11, 6)
#define CCGR2_FUSES GENMASK_32(13, 12)

/* Each bus's clock, and then its data. */
static const struct {
	uint16_t mux, control, input, function, source;
} bus_pads[] = {
	{ 0x0a4, 0x3b8, 0x898, 6, 0 }, /* EIM_D21 */
	{ 0x0c4, 0x3d8, 0x89c, 1, 0 }, /* EIM_D28 */
	{ 0x210, 0x5e0, 0x8a0, 4, 1 }, /* KEY_COL3 */
	{ 0x214, 0x5e4, 0x8a4, 4, 1 }, /* KEY_ROW3 */
	{ 0x23c, 0x60c, 0x8a8, 6, 2 }, /* GPIO_5 */
	{ 0x248, 0x618, 0x8ac, 6, 2 }, /* GPIO_16 */
};

void start_pads(void)
{
	change(PERIPHERAL(IMX6_GPIO5 + GPIO_DATA), LED_PIN, 0);
	change(PERIPHERAL(IMX6_GPIO5 + GPIO_DIRECTION), 0, LED_PIN);
	put(IOMUXC + LED_MUX, AS_GPIO);

	for (size_t i = 0; i < HAL_COUNT(bus_pads); i++) {
		put(IOMUXC + bus_pads[i].control, OPEN_DRAIN_PULLED_UP);
		put(IOMUXC + bus_pads[i].input, bus_pads[i].source);
		put(IOMUXC + bus_pads[i].mux,
		    bus_pads[i].function | READS_BACK);
	}
	change(CCGR1, 0, CCGR1_ECSPI1);
	change(CCGR2, 0, CCGR2_I2C | CCGR2_FUSES);
	put(IOMUXC + TOUCH_MUX, AS_GPIO);
	put(IOMUXC + LINUX_TOUCH_MUX, AS_IDLE_ESAI_INPUT);
}
