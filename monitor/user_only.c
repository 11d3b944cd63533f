// SPDX-License-Identifier: BSD-2-Clause
/*
 * The Cortex-A9 cannot mark a page as executable in user mode alone. So a space
 * with unscanned code is loaded only on the way into user mode, and the guarded
 * vectors bring the core back here before any of the kernel's code runs.
 */
#include <hal/cpu.h>
#include <hal/defence.h>
#include <integrity/mmu.h>

#include "core.h"

/* N, Z, C, V, Q, GE and E; and the state of a Thumb IT block. */
#define PSR_FLAGS 0xf80f0200U
#define PSR_IF_THEN 0x0600fc00U

static uint32_t user_cpsr(uint32_t wanted)
{
	uint32_t kept = PSR_FLAGS;

	if (wanted & PSR_THUMB)
		kept |= PSR_THUMB | PSR_IF_THEN;
	/* As for an attested thread, nothing may come before the vector's SMC. */
	return (wanted & kept) | PSR_USER | PSR_NO_ABORT;
}

uint32_t mon_run_user_only(struct mon_core *core)
{
	static const uint8_t holders[] = { PSR_SVC, PSR_ABORT, PSR_UNDEFINED,
					   PSR_IRQ };
	struct mon_regs *regs = &core->regs;
	uint32_t result = im_load_user_only(regs->r[1]);

	if (result != RM_OK)
		return result;
	regs->pc = regs->r[2];
	if (!RM_DEFENDS(user_entry) && (regs->r[3] & PSR_MODE) == PSR_SVC)
		return RM_OK;

	regs->cpsr = user_cpsr(regs->r[3]);
	for (size_t i = 0; i < sizeof(holders); i++) {
		struct hal_banked banked;

		hal_read_banked(holders[i], &banked);
		regs->r[i] = banked.lr;
	}
	core->user_only = true;
	hal_write_sctlr(hal_read_sctlr() & ~HAL_SCTLR_V);
	return RM_OK;
}

/* core->regs are the thread's, which goes on as an ordinary one. */
void mon_leave_user_only(struct mon_core *core)
{
	if (RM_DEFENDS(user_exit))
		im_reload_current();
	core->user_only = false;
	core->regs.cpsr &= ~PSR_NO_ABORT;
}
