// SPDX-License-Identifier: BSD-2-Clause
/* The kernel's life: its boot, its handover, each of its calls, and its end. */
#include <integrity/mmu.h>
#include <sodium.h>
#include <string.h>

#include "shield.h"

#define SMC_0 0xe1600070U
#define VECTORS_TABLE 0x10008000U
#define VECTORS_FRAME 0x10009000U
#define PSCI_CPU_ON 0x84000003U

FUZZ_RESET struct fuzz_names fuzz_names;
FUZZ_RESET struct mon_core fuzz_cores[RM_CORES];
FUZZ_RESET struct mon_core *fuzz_core = fuzz_cores;

uint32_t hal_register_read(uint32_t physical)
{
	return physical;
}

/* Of the clock gates, only Ethernet's, USB's and the cards' are Linux's. */
void hal_register_write(uint32_t physical, uint32_t value)
{
	uint32_t changed = value ^ hal_register_read(physical);
	uint32_t analog = physical - IMX6_ANATOP;

	RULE(physical % 4 == 0);
	if (physical == IMX6_CCM + 0x6c)
		RULE(!(changed & ~0xc00U));
	else if (physical == IMX6_CCM + 0x80)
		RULE(!(changed & ~0x3ffU));
	else
		RULE(physical - (IMX6_GPC + 8) < 16 || analog / 16 == 0x2 ||
		     analog / 16 == 0xe || analog - 0x1a0 < 0xc0);
}

/* The action picks a register, and the size is how long the lock is held. */
void hal_outer_cache_maintain(uint32_t action, uint32_t physical, uint32_t size)
{
	(void)physical;
	RULE(action >= 1 && action <= 3 && size <= 16384);
}

void fuzz_enter_monitor(void)
{
	host_core = &host_cores[fuzz_core - fuzz_cores];
	host_in_monitor_mode = true;
}

/* What Linux leaves for RM_SMC_RUN_USER_ONLY, beside its arguments. */
static struct mon_regs offer_user_registers(const uint32_t *r)
{
	static const uint8_t modes[] = { PSR_SVC, PSR_ABORT, PSR_UNDEFINED,
					 PSR_IRQ };
	struct mon_regs user = fuzz_core->regs;

	for (size_t i = 0; i < sizeof(modes); i++)
		user.r[i] = host_core->banked[modes[i]].lr = r[4 + i] + i;
	user.pc = r[2];
	/* Not J, nor the masks of IRQ and FIQ; and IT only in Thumb. */
	user.cpsr = (r[3] & (r[3] & 0x20 ? 0xfe0ffe20 : 0xf80f0200)) | 0x110;
	return user;
}

uint32_t fuzz_smc(const uint32_t r[8])
{
	bool was_handed_over = im_guarded_vectors,
	     was_stale = host_icache_is_stale;
	struct mon_regs user;
	uint32_t result;
	bool is_for_optee;

	memcpy(fuzz_core->regs.r, r, 8 * sizeof(*r));
	if (r[0] == RM_SMC_MAP)
		host_icache_is_stale = false;
	fuzz_core->regs.cpsr = PSR_SVC;
	fuzz_enter_monitor();
	if (r[0] == RM_SMC_RUN_USER_ONLY)
		user = offer_user_registers(r);
	is_for_optee = mon_call(fuzz_core);
	host_in_monitor_mode = false;
	result = mon_is_guarded(fuzz_core) ? RM_OK : fuzz_core->regs.r[0];

	RULE(!is_for_optee || !was_handed_over || r[0] != PSCI_CPU_ON);
	if (r[0] - RM_SMC_BASE < RM_SMC_COUNT)
		RULE(result != RM_OK ||
		     was_handed_over == (r[0] != RM_SMC_HANDOVER));
	if (result == RM_OK && (r[0] == RM_SMC_MAP || r[0] == RM_SMC_ATTEST))
		RULE(!host_icache_is_stale);
	if (r[0] == RM_SMC_RUN_USER_ONLY && result == RM_OK) {
		RULE(host_core->contextidr == r[1]);
		RULE(!memcmp(&fuzz_core->regs, &user, sizeof(user)));
	}
	if (r[0] == RM_SMC_MAP) {
		host_icache_is_stale |= was_stale;
		fuzz_watch(r[1], r[2]);
	}
	fuzz_note_call(r, result);
	return result;
}

void fuzz_boot(void)
{
	fuzz_poke(LINUX_L1 + 4 * (TEXT >> 20), TEXT_FRAME | 0x8402);
	fuzz_poke(LINUX_L1 + 4 * 0xfff, VECTORS_TABLE | 1);
	fuzz_poke(VECTORS_TABLE + 4 * 0xf0, VECTORS_FRAME | 0x21e);
	for (int vector = 0; vector < 8; vector++)
		fuzz_poke(TEXT_FRAME + 4 * vector, SMC_0);
	host_cores[0].sctlr = 0x10c5387d;
	host_cores[0].prrr = 0xff0a81a8;
	host_cores[0].nmrr = 0x40e040e0;
	host_cores[0].ttbr1 = LINUX_L1;

	for (uint32_t n = 0; n < FUZZ_FRAMES; n++)
		fuzz_names.frames[n] = 0x20000000 + n * PAGE;
}

void fuzz_hand_over(void)
{
	fuzz_boot();
	RULE(SMC(RM_SMC_HANDOVER, TEXT, TEXT + TEXT_SIZE, TEXT, 1) == RM_OK);
	/* One thread cannot bring four cores to the handover, so they copy the first. */
	for (unsigned int n = 1; n < RM_CORES; n++) {
		host_cores[n] = host_cores[0];
		host_cores[n].mpidr = n;
	}
	fuzz_watch(0, TEXT);
	fuzz_watch(0, 0xffff0000);
}

static void stop_threads(void)
{
	for (fuzz_core = fuzz_cores; fuzz_core < fuzz_cores + RM_CORES;
	     fuzz_core++)
		if (mon_is_guarded(fuzz_core))
			fuzz_interrupt_thread();
	fuzz_core = fuzz_cores;
}

/* Whatever happened, nothing may be left of it. */
void fuzz_end_everything(void)
{
	fuzz_fail_after(0);
	if (!im_guarded_vectors)
		return;
	stop_threads();
	fuzz_end_shields();
	for (unsigned int slot = 0; slot < MON_PROCESSES; slot++) {
		if (!mon_processes[slot].id)
			continue;
		RULE(SMC(RM_SMC_END, mon_processes[slot].id) == RM_OK);
		RULE(sodium_is_zero(
			(const void *)host_normal_view(IM_KEY_PAGE(slot)), 64));
	}
	ch_reap();
	RULE(!mon_counters.sessions);

	SMC(RM_SMC_UNMAP, 0, RM_KERNEL_START, UINT32_MAX);
	for (uint32_t space = 1; im_usage.tables && space < RM_SPACES; space++)
		SMC(RM_SMC_UNMAP, space, 0, RM_USER_END - 1);
	RULE(!im_usage.tables && !im_usage.copies_mapped);
	fuzz_check_mmu();
}
