// SPDX-License-Identifier: BSD-2-Clause
/* Divides the SoC between the worlds: most of it at boot, the rest at the handover. */
#include <config.h>
#include <hal/defence.h>
#include <imx6q/devices.h>
#include <imx6q/errata.h>
#include <hal/cpu.h>
#include <hal/platform.h>
#include <hal/soc.h>
#include <initcall.h>
#include <kernel/tz_ssvce_def.h>
#include <mm/core_memprot.h>
#include <util.h>

#include "display.h"
#include "guards.h"

#define SCU_ENABLE BIT(0)
#define SCU_EVERY_WAY 0xffff
#define SCU_EVERY_CORE 0xf
#define SCU_PRIVATE_TIMERS 0xf0

#define SRC_ENTRY(core) (IMX6_SRC + 0x20 + 8 * (core))

/* EIM_D16 to EIM_D19: its clock, data each way, and select. */
#define FLASH_PADS 4
#define FLASH_PAD_MUX(pad) (IMX6_IOMUXC + 0x90 + 4 * (pad))
#define PAD_AS_ECSPI1 1

#define FUSE_CFG5 0x021bc460
#define FUSE_CLOSED BIT(1)

#define GPR10 (IMX6_IOMUXC + 0x28)
#define GPR10_DEBUG (BIT(12) | BIT(13))
#define GPR10_DEBUG_LOCKS (GPR10_DEBUG << 16)

/* Found at boot: in monitor mode a translation would be the normal world's. */
static paddr_t park_address;

/* Linux could otherwise turn coherency off, and keep stale TLB entries. */
static void start_scu(void)
{
	uint32_t control = IMX6_MPCORE + SCU_CTRL;
	uint32_t diagnostic = IMX6_MPCORE + IMX6_SCU_DIAGNOSTIC;

	hal_register_write(diagnostic,
			   hal_register_read(diagnostic) | IMX6_SCU_764369);
	hal_register_write(IMX6_MPCORE + SCU_INV_SEC, SCU_EVERY_WAY);
	hal_register_write(IMX6_MPCORE + SCU_SAC, SCU_EVERY_CORE);
	hal_register_write(IMX6_MPCORE + SCU_NSAC,
			   SCU_PRIVATE_TIMERS |
				   (RM_DEFENDS(scu) ? 0 : SCU_EVERY_CORE));
	hal_register_write(control, hal_register_read(control) | SCU_ENABLE);
}

static void disable_debug(void)
{
	uint32_t disabled = hal_register_read(GPR10) & ~GPR10_DEBUG;

	if (!RM_DEFENDS(debug))
		return;

	hal_register_write(GPR10, disabled);
	hal_register_write(GPR10, disabled | GPR10_DEBUG_LOCKS);
	if (hal_register_read(GPR10) & GPR10_DEBUG)
		hal_panic("debug is locked on");
}

/*
 * The boot flash's pads are pins of GPIO3, which is Linux's, unless the boot ROM
 * has just read that flash. Linux could then write U-Boot by toggling them.
 */
static void keep_flash_from_linux(void)
{
	for (unsigned int pad = 0; pad < FLASH_PADS; pad++)
		hal_register_write(FLASH_PAD_MUX(pad), PAD_AS_ECSPI1);
}

static TEE_Result divide_soc(void)
{
	tzasc_configure();
	csu_configure();
	start_scu();
	disable_debug();
	keep_flash_from_linux();
	park_address = virt_to_phys((void *)hal_park);

	/* The stock kernel never hands over, and has no proxy for the boot devices. */
	if (!IS_ENABLED(CFG_RM_GUARD)) {
		tzasc_lock();
		csu_lock();
	}
	return TEE_SUCCESS;
}
early_init_late(divide_soc);

/*
 * Each core's watchdog comes with its private timer, so it is Linux's. If it
 * can reset that core alone, the core must not start Linux again, unguarded.
 */
static void park_restarted_cores(void)
{
	for (unsigned int core = 1; core < RM_CORES && RM_DEFENDS(park); core++)
		hal_register_write(SRC_ENTRY(core), park_address);
}

void hal_soc_lock_down(uint32_t text_start, uint32_t text_end)
{
	park_restarted_cores();
	tzasc_protect_text(text_start, text_end);
	tzasc_lock();
	csu_close_boot_devices();
	csu_lock();
	display_check_timer();
}

bool hal_soc_is_closed(void)
{
	return hal_register_read(FUSE_CFG5) & FUSE_CLOSED;
}
