// SPDX-License-Identifier: GPL-2.0-or-later
/* QEMU wires the select to a GPIO. Its pad can also be ECSPI1's second select. */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/ssi/ssi.h"
#include "system/runstate.h"
#include "clocks.h"
#include "flash.h"
#include "hooks.h"

#define SELECT_MUX 0x9c /* EIM_D19 */
#define MUX_ECSPI1 1
#define MUX_GPIO 5
#define GPIO_PIN 19
#define WRITE_BYTE 0x02
#define ERASE_SECTOR 0x20

static struct {
	FslIMX6State *soc;
	const Imx6Iomuxc *iomuxc;
	qemu_irq select;
	uint32_t changes_left;
	bool is_changing, is_off;
} flash;

static void drive(unsigned function, int level)
{
	if ((flash.iomuxc->regs[SELECT_MUX / 4] & 7) == function &&
	    !flash.is_off)
		qemu_set_irq(flash.select, level);
}

static void gpio_changed(void *opaque, int n, int level)
{
	drive(MUX_GPIO, level);
}

void imx6_hook_spi_burst(DeviceState *controller, unsigned line, int command)
{
	if (controller != DEVICE(&flash.soc->spi[0]) || line != 1 ||
	    !clocks_ecspi1_runs(&flash.soc->ccm))
		return;
	drive(MUX_ECSPI1, command < 0);
	if (flash.is_changing && flash.changes_left && !--flash.changes_left) {
		flash.is_off = true;
		qemu_system_shutdown_request(SHUTDOWN_CAUSE_GUEST_SHUTDOWN);
	}
	flash.is_changing = command == WRITE_BYTE || command == ERASE_SECTOR;
}

void flash_wire(FslIMX6State *soc, const Imx6Iomuxc *iomuxc, uint32_t cut_after)
{
	if (!flash.soc) {
		flash.soc = soc;
		flash.iomuxc = iomuxc;
		flash.changes_left = cut_after;
		flash.select = qdev_get_gpio_in_named(
			ssi_get_cs(soc->spi[0].bus, 0), SSI_GPIO_CS, 0);
		qdev_connect_gpio_out(DEVICE(&soc->gpio[2]), GPIO_PIN,
				      qemu_allocate_irq(gpio_changed, NULL, 0));
	}
	qemu_set_irq(flash.select, 1);
}
