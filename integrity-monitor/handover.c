// SPDX-License-Identifier: BSD-2-Clause
/*
 * The one-way step after which Linux is not trusted. Every core waits in the
 * monitor while the last to arrive checks the kernel, so none runs Linux under
 * tables that were not checked. A refusal is as final as a success.
 */
#include <hal/cpu.h>
#include <hal/defence.h>
#include <hal/memory_map.h>
#include <hal/lock.h>
#include <integrity/mmu.h>

#include "adopt.h"

#define SCTLR_MMU (1U << 0)
#define SCTLR_DCACHE (1U << 2)
#define SCTLR_BIG_ENDIAN (1U << 25)
#define SCTLR_TEX_REMAP (1U << 28)
#define SCTLR_ACCESS_FLAG (1U << 29)
#define SCTLR_THUMB_VECTORS (1U << 30)
#define SCTLR_SET (SCTLR_MMU | SCTLR_DCACHE | HAL_SCTLR_V | SCTLR_TEX_REMAP)
#define SCTLR_CLEAR (SCTLR_BIG_ENDIAN | SCTLR_ACCESS_FLAG | SCTLR_THUMB_VECTORS)

/* Linux's memory types, under which PAGE_CACHED means what it says. */
#define LINUX_PRRR 0xff0a81a8U
#define LINUX_NMRR 0x40e040e0U

#define MMFR0_VMSA 0xfU
#define VMSA_WITH_LPAE 5U

#define TTBR_TABLE 0xffffc000U
#define NSACR_TLB_LOCKDOWN (1U << 17)
#define NSACR_LEAVE_SMP (1U << 18)

uint32_t im_guarded_vectors;

static uint32_t started = 1, arrived;
static bool registers_are_sound = true;
static bool decided;
static uint32_t verdict, verdict_address;

void im_core_starting(uint32_t core)
{
	if (core < RM_CORES)
		started |= 1U << core;
}

/* A core with LPAE also has MCRR forms of the TTBRs, which the scan lets pass. */
static bool check_registers(void)
{
	return (hal_read_id_mmfr0() & MMFR0_VMSA) < VMSA_WITH_LPAE &&
	       (hal_read_sctlr() & (SCTLR_SET | SCTLR_CLEAR)) == SCTLR_SET &&
	       hal_read_prrr() == LINUX_PRRR && hal_read_nmrr() == LINUX_NMRR &&
	       !hal_read_ttbcr();
}

static void decide(const struct im_kernel *kernel)
{
	verdict = RM_DENIED;
	if (registers_are_sound)
		verdict = im_adopt(kernel, hal_read_ttbr1() & TTBR_TABLE,
				   &verdict_address);
	if (verdict == RM_OK)
		im_guarded_vectors = kernel->guarded_vectors;
	decided = true;
	hal_send_event();
}

static void hand_over_this_core(void)
{
	hal_write_nsacr(hal_read_nsacr() &
			~(NSACR_TLB_LOCKDOWN | NSACR_LEAVE_SMP));
	hal_write_vbar(im_guarded_vectors);
	im_load_tables();
}

uint32_t im_hand_over(const struct im_kernel *kernel, uint32_t *bad_address)
{
	if (decided && !RM_DEFENDS(reseal)) {
		hal_write_vbar(kernel->guarded_vectors);
		return RM_OK;
	}
	if (decided || kernel->cores != started)
		return RM_OUT_OF_TURN;

	registers_are_sound &= check_registers();
	arrived |= 1U << hal_core();
	if (arrived == started)
		decide(kernel);
	while (!decided) {
		hal_unlock_masked();
		hal_wait_for_event();
		hal_lock_masked();
	}

	if (verdict == RM_OK)
		hand_over_this_core();
	*bad_address = verdict_address;
	return verdict;
}
