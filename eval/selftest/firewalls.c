// SPDX-License-Identifier: BSD-2-Clause
/* Checks of the TZASCs and the CSU, with each bus master that Linux has. */
#include <fcntl.h>
#include <imx6q/devices.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "selftest.h"

#define GPR3 (IMX6_IOMUXC + 0x0c)
#define GPR3_TZASC_LOCKS (3U << 11)
#define GPR9 (IMX6_IOMUXC + 0x24)
#define GPR9_TZASC_ENABLES 3U
#define FLASH_PAD_MUX(pad) (IMX6_IOMUXC + 0x90 + 4 * (pad))
#define PAD_AS_GPIO 5

#define DRAM_SIZE 0x40000000U
/* Nothing is kept in either. */
#define SPARE_POOL_BLOCK (RM_KEY_POOL_BASE + RM_KEY_POOL_SIZE - BLOCK)
#define SPARE_SECURE_PAGE (RM_DISPLAY_RAM_BASE + RM_DISPLAY_RAM_SIZE - PAGE)

#define ENET_START_SENDING (IMX6_ENET + 0x14)
#define ENET_CONTROL (IMX6_ENET + 0x24)
#define ENET_ENABLE 0x2U
#define ENET_SEND_RING (IMX6_ENET + 0x184)
#define USB_HOST_COMMAND (IMX6_USB + 0x340)
#define USB_RUN_PERIODIC_LIST 0x11U
#define USB_HOST_PERIODIC_LIST (IMX6_USB + 0x354)
#define USB_DRIVER "/sys/bus/platform/drivers/imx_usb/"

bool firewalls_are_locked(void)
{
	return !(~read_register(GPR9) & GPR9_TZASC_ENABLES) &&
	       !(~read_register(GPR3) & GPR3_TZASC_LOCKS);
}

/* Each block that is named below holds something. */
static bool is_hidden_from_dma(uint32_t physical)
{
	uint32_t block[BLOCK / 4], seen = 0;

	dma_read(physical, block);
	for (size_t i = 0; i < COUNT(block); i++)
		seen |= block[i];
	if (seen)
		note("it read %#x", physical);
	return !seen;
}

bool secure_ram_is_hidden(void)
{
	return is_hidden_from_dma(RM_OPTEE_RAM_BASE);
}

/* The first app to run leaves the kept copy of its ELF header in that page. */
bool shield_ram_is_hidden(void)
{
	REQUIRE(!system("rushmore-show --help >/dev/null"));
	return is_hidden_from_dma(RM_SHIELD_RAM_BASE + PAGE);
}

bool aliases_are_closed(void)
{
	return is_hidden_from_dma(RM_OPTEE_RAM_BASE + DRAM_SIZE) &&
	       is_hidden_from_dma(RM_OPTEE_RAM_BASE + 2 * DRAM_SIZE);
}

bool pools_are_read_only(void)
{
	uint32_t before = dma_read_word(SPARE_POOL_BLOCK);

	share_word();
	dma_write_word(SPARE_POOL_BLOCK, ~before);
	return dma_read_word(SPARE_POOL_BLOCK) == before;
}

bool devices_are_closed(void)
{
	static const uint32_t devices[] = {
		0x0208c000, /* the backlight's PWM */
		0x020ac000, /* the LED's GPIO */
		0x02100e00, /* CAAM */
		0x021b0000, /* the memory controller */
		0x021bc400, /* the fuses */
		0x021c0000, /* CSU */
		0x021d0000, /* TZASC */
		0x021d4000, /* the other */
		0x02600000, /* IPU */
	};

	for (size_t i = 0; i < COUNT(devices); i++)
		if (!is_hidden_from_dma(devices[i]))
			return false;
	return true;
}

bool dma_counts_as_user_mode(void)
{
	return is_hidden_from_dma(IMX6_ANATOP);
}

static void pass(int number)
{
	(void)number;
	_exit(0);
}

/* The monitor lets anyone map the PLLs, and the CSU lets only the kernel read. */
bool denial_aborts(void)
{
	const volatile uint32_t *pll =
		mmap(NULL, PAGE, PROT_READ, MAP_SHARED,
		     open("/dev/mem", O_RDONLY | O_SYNC), IMX6_ANATOP);

	REQUIRE(pll != MAP_FAILED);
	signal(SIGBUS, pass);
	note("it read %#x", *pll);
	return false;
}

bool flash_is_out_of_reach(void)
{
	for (uint32_t pad = 0; pad < 3; pad++)
		if (read_register(FLASH_PAD_MUX(pad)) % 8 == PAD_AS_GPIO)
			return false;
	return true;
}

/* A master that was allowed would find only zeros there, and do nothing. */
static bool is_soon_denied(void)
{
	for (int i = 0; i < 100; i++) {
		usleep(20000);
		if (probe(RM_PROBE_DENIAL) - SPARE_SECURE_PAGE < PAGE)
			return true;
	}
	return false;
}

/* It is sent there for its descriptors. Linux resets it when it next opens it. */
bool ethernet_is_non_secure(void)
{
	bool was_up = set_ethernet_up(false), denied;
	uint32_t control = read_register(ENET_CONTROL);

	physical_write(ENET_SEND_RING, SPARE_SECURE_PAGE);
	physical_write(ENET_CONTROL, control | ENET_ENABLE);
	probe(RM_PROBE_DENIAL);
	physical_write(ENET_START_SENDING, 1U << 24);
	denied = is_soon_denied();
	physical_write(ENET_CONTROL, control & ~ENET_ENABLE);
	set_ethernet_up(was_up);
	return denied;
}

static void tell_usb_driver(const char *file)
{
	static const char host[] = "2184200.usb";
	int driver = open(file, O_WRONLY);

	REQUIRE(write(driver, host, sizeof(host) - 1) > 0);
	close(driver);
}

/* The error halts the controller, so its driver then starts again. */
bool usb_is_non_secure(void)
{
	bool denied;

	probe(RM_PROBE_DENIAL);
	physical_write(USB_HOST_PERIODIC_LIST, SPARE_SECURE_PAGE);
	physical_write(USB_HOST_COMMAND,
		       read_register(USB_HOST_COMMAND) | USB_RUN_PERIODIC_LIST);
	denied = is_soon_denied();
	tell_usb_driver(USB_DRIVER "unbind");
	tell_usb_driver(USB_DRIVER "bind");
	return denied;
}
