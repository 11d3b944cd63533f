// SPDX-License-Identifier: BSD-2-Clause
/*
 * The floating-point unit's controls are not banked, and OP-TEE would run with
 * whatever Linux left in them. The CPACR alone can make it fault, or stop it
 * from restoring half of NEON's registers, which then keep the last pixels.
 * docs/threat-model.md accounts for all other state that the worlds share.
 */
#include <arm.h>
#include <config.h>
#include <hal/defence.h>
#include <hal/hooks.h>
#include <kernel/misc.h>
#include <util.h>

#define CPACR_ALL_OF_NEON                     \
	(CPACR_CP(10, CPACR_CP_ACCESS_FULL) | \
	 CPACR_CP(11, CPACR_CP_ACCESS_FULL))

#define FPEXC_EN BIT32(30)

#define READ_FP(name, into) \
	asm volatile(".fpu neon\n\tvmrs %0, " #name : "=r"(into))
#define WRITE_FP(name, value) \
	asm volatile(".fpu neon\n\tvmsr " #name ", %0" : : "r"(value))

/* Zero at first, which is how a core comes out of reset. */
static struct fp_controls {
	uint32_t cpacr, fpexc, fpscr;
} normal_world[CFG_TEE_CORE_NB_CORE];

void hal_world_enter_secure(void)
{
	struct fp_controls *saved = &normal_world[get_core_pos()];

	if (IS_ENABLED(CFG_RM_GUARD))
		hal_user_unload();
	if (!RM_DEFENDS(fp_controls))
		return;
	saved->cpacr = read_cpacr();
	write_cpacr(CPACR_ALL_OF_NEON);
	isb();
	READ_FP(fpexc, saved->fpexc);
	WRITE_FP(fpexc, FPEXC_EN);
	READ_FP(fpscr, saved->fpscr);
	WRITE_FP(fpscr, 0);
	WRITE_FP(fpexc, 0);
}

void hal_world_leave_secure(void)
{
	const struct fp_controls *saved = &normal_world[get_core_pos()];

	if (!RM_DEFENDS(fp_controls))
		return;
	WRITE_FP(fpexc, FPEXC_EN);
	WRITE_FP(fpscr, saved->fpscr);
	WRITE_FP(fpexc, saved->fpexc);
	write_cpacr(saved->cpacr);
}
