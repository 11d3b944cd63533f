// SPDX-License-Identifier: BSD-2-Clause
/* Which world may use each device, and in which world each bus master acts. */
#include <hal/defence.h>
#include <hal/platform.h>
#include <imx-regs.h>
#include <util.h>

#include "guards.h"

#define FIELDS 80
#define LOW(n) (2 * (n))
#define HIGH(n) (2 * (n) + 1)

#define SECURE_ONLY 0x33
#define NORMAL_READS 0x3f
#define NORMAL_KERNEL 0xbb
#define OPEN 0xff
#define FIELD_LOCK 0x100

#define SECURITY_ACCESS (CSU_BASE + 0x218)
#define SA_ALL_NON_SECURE 0x15554554
#define SA_LOCKS 0x2aaa8aaa
/* Also the VPU's, the GPUs' and the VDOA's, so those stay closed. */
#define SA_IPU BIT(6)

/*
 * The PLLs and the USB PHYs. A DMA master counts as user mode, and must not get
 * round the monitor to slow the cores' clock, and with it the secure timer.
 */
#define ANALOG LOW(6)

/* Any device that is not listed is the secure world's. */
static const uint8_t linux_devices[] = {
	HIGH(1), /* timers */
	LOW(2), /* GPIO 1 and 2 */
	HIGH(2), /* GPIO 3 and 4 */
	HIGH(3), /* GPIO 7 */
	LOW(8), /* USB */
	HIGH(8), /* Ethernet */
	HIGH(10), /* uSDHC 3 */
	LOW(11), /* uSDHC 4 */
#ifndef CFG_RM_GUARD /* which has no trusted touch */
	HIGH(11), LOW(12), HIGH(12), /* I2C 1 to 3 */
#endif
	HIGH(34), /* UART 2 */
	LOW(35), /* UART 3 */
};

static const uint8_t boot_devices[] = {
	HIGH(5), /* clocks, interrupt wake-up and the reset controller */
	HIGH(6), /* pins and the display mux */
};

static void change_field(unsigned int field, uint32_t clear, uint32_t set)
{
	uint32_t address = CSU_BASE + field / 2 * sizeof(uint32_t);
	unsigned int shift = field % 2 * 16;

	hal_register_write(address,
			   (hal_register_read(address) & ~(clear << shift)) |
				   set << shift);
}

static void set_access(unsigned int field, uint32_t access)
{
	change_field(field, OPEN, RM_DEFENDS(csu) ? access : OPEN);
}

/* A locked setting would ignore ours without a word. */
static bool has_any_lock(void)
{
	for (unsigned int n = 0; n < FIELDS / 2; n++)
		if (hal_register_read(CSU_BASE + n * sizeof(uint32_t)) &
		    (FIELD_LOCK << 16 | FIELD_LOCK))
			return true;
	return hal_register_read(SECURITY_ACCESS) & SA_LOCKS;
}

void csu_configure(void)
{
	uint32_t masters =
		RM_DEFENDS(masters) ? SA_ALL_NON_SECURE & ~SA_IPU : 0;

	if (has_any_lock())
		hal_panic("the boot loader left the CSU locked");

	for (unsigned int field = 0; field < FIELDS; field++)
		set_access(field, SECURE_ONLY);
	for (size_t i = 0; i < ARRAY_SIZE(linux_devices); i++)
		set_access(linux_devices[i], OPEN);
	for (size_t i = 0; i < ARRAY_SIZE(boot_devices); i++)
		set_access(boot_devices[i], OPEN);
	set_access(ANALOG, NORMAL_KERNEL);

	hal_register_write(SECURITY_ACCESS, masters);
	hal_register_write(SECURITY_ACCESS, masters | SA_LOCKS);
}

void csu_close_boot_devices(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(boot_devices); i++)
		set_access(boot_devices[i], NORMAL_READS);
}

void csu_lock(void)
{
	if (!RM_DEFENDS(lockdown))
		return;

	for (unsigned int field = 0; field < FIELDS; field++)
		change_field(field, 0, FIELD_LOCK);
}
