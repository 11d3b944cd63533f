// SPDX-License-Identifier: GPL-2.0
/* Hands the MMU to the monitor. */
#include <asm/cacheflush.h>
#include <asm/sections.h>
#include <linux/cpumask.h>
#include <linux/init.h>
#include <linux/stop_machine.h>

#include "guard.h"

#define MCR_P15_MASK 0x0ff00f10
#define MCR_P15 0x0e000f10
#define MMU_CRNS (BIT(1) | BIT(2) | BIT(3) | BIT(10) | BIT(12) | BIT(13))
#define UNDEFINED 0xe7f000f0

extern u32 __boot_text_start[], __boot_text_end[];
extern const u32 rushmore_guarded_vectors[];

bool guard_handed_over __read_mostly;

/*
 * The code that starts, suspends and resets a core must write MMU registers.
 * Every core is up by now and none will restart, so those writes can go.
 */
static int __init retire_boot_code(void)
{
	for (u32 *insn = __boot_text_start; insn < __boot_text_end; insn++)
		if ((*insn & MCR_P15_MASK) == MCR_P15 &&
		    (BIT((*insn >> 16) & 0xf) & MMU_CRNS))
			*insn = UNDEFINED;
	flush_icache_range((unsigned long)__boot_text_start,
			   (unsigned long)__boot_text_end);
	return 0;
}
late_initcall(retire_boot_code);

static int hand_over_this_core(void *refusal)
{
	struct guard_result result =
		guard_call(RM_SMC_HANDOVER, (u32)_stext, (u32)_etext,
			   (u32)rushmore_guarded_vectors,
			   cpumask_bits(cpu_online_mask)[0]);

	if (result.code == RM_OK)
		guard_handed_over = true;
	else
		*(struct guard_result *)refusal = result;
	return 0;
}

void rushmore_hand_over(void)
{
	struct guard_result refusal = { RM_OK };

	stop_machine(hand_over_this_core, &refusal, cpu_online_mask);
	if (refusal.code == RM_SMC_UNKNOWN)
		panic("rushmore: this kernel needs the authenticated firmware");
	if (refusal.code != RM_OK)
		panic("rushmore: the monitor refused the handover: %s at 0x%08x (%pS)",
		      refusal.code == RM_FORBIDDEN_CODE ?
			      "a write to an MMU register" :
			      "a rule is broken",
		      refusal.r1, (void *)refusal.r1);
	pr_info("rushmore: the monitor has the MMU\n");
}
