// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "exec/exec-all.h"
#include "target/arm/cpregs.h"
#include "target/arm/internals.h"
#include "caches.h"
#include "core.h"
#include "hooks.h"
#include "tlb.h"

#define FSR_WRITE BIT(11)

enum {
	CRM_INSTRUCTIONS_EVERYWHERE = 1,
	CRM_INSTRUCTIONS = 5,
	CRM_INVALIDATE = 6,
	CRM_CLEAN = 10,
	CRM_CLEAN_TO_UNIFICATION = 11,
	CRM_CLEAN_AND_INVALIDATE = 14,
};

/* A store is posted, so its error comes back as an asynchronous abort. */
bool imx6_hook_post_bus_error(CPUState *cpu, MMUAccessType type)
{
	if (type != MMU_DATA_STORE)
		return false;
	BQL_LOCK_GUARD();
	cpu_interrupt(cpu, CPU_INTERRUPT_VSERR);
	return true;
}

static bool is_known_to_be_mapped(CPUARMState *env, uint32_t address)
{
	void *host;

	return !(probe_access_flags(env, address, 0, MMU_DATA_LOAD,
				    arm_env_mmu_index(env), true, &host, 0) &
		 TLB_INVALID_MASK);
}

/* An unmapped address aborts, and the core reports that as a write. */
static void maintain_data(CPUARMState *env, const ARMCPRegInfo *ri,
			  uint64_t address)
{
	unsigned actions = ri->crm == CRM_INVALIDATE ? 0 : CACHE_CLEAN;
	GetPhysAddrResult result = { 0 };
	ARMMMUFaultInfo fault = { 0 };

	if (!caches_are_watched() && is_known_to_be_mapped(env, address))
		return;
	if (ri->crm == CRM_INVALIDATE || ri->crm == CRM_CLEAN_AND_INVALIDATE)
		actions |= CACHE_INVALIDATE;

	if (!get_phys_addr(env, address, MMU_DATA_LOAD, 0, arm_mmu_idx(env),
			   &result, &fault)) {
		caches_maintain_line(CACHE_L1, actions, result.f.attrs.secure,
				     result.f.phys_addr);
	} else if (fault.type == ARMFault_Translation) {
		env->exception.vaddress = address;
		env->exception.fsr = arm_fi_to_sfsc(&fault) | FSR_WRITE;
		raise_exception(env, EXCP_DATA_ABORT, 0,
				exception_target_el(env));
	}
}

static void invalidate_instructions(CPUARMState *env, const ARMCPRegInfo *ri,
				    uint64_t unused)
{
	caches_invalidate_instructions(env_cpu(env),
				       ri->crm == CRM_INSTRUCTIONS_EVERYWHERE);
}

static void define_cache_operation(ARMCPU *cpu, unsigned crm, unsigned opc2,
				   CPWriteFn *operate)
{
	const ARMCPRegInfo operation = {
		.name = "CACHEMAINT",
		.cp = 15,
		.crn = 7,
		.crm = crm,
		.opc2 = opc2,
		.access = PL1_W,
		.type = ARM_CP_NO_RAW | ARM_CP_OVERRIDE | ARM_CP_RAISES_EXC |
			ARM_CP_SUPPRESS_TB_END,
		.writefn = operate,
	};

	define_one_arm_cp_reg(cpu, &operation);
}

static const ARMCPRegInfo normal_worlds_diagnostic = {
	.name = "A9_DIAG",
	.cp = 15,
	.crn = 15,
	.opc2 = 1,
	.secure = ARM_CP_SECSTATE_NS,
	.access = PL1_R,
	.type = ARM_CP_OVERRIDE,
	.fieldoffset = offsetof(CPUARMState, cp15.c15_diagnostic),
};

static const ARMCPRegInfo stuck_diagnostic = {
	.name = "A9_DIAG_S",
	.cp = 15,
	.crn = 15,
	.opc2 = 1,
	.secure = ARM_CP_SECSTATE_S,
	.access = PL1_RW,
	.type = ARM_CP_OVERRIDE | ARM_CP_CONST,
};

static const ARMCPRegInfo second_dacr = {
	.name = "DACR_ALIAS",
	.cp = 15,
	.crn = 3,
	.crm = 5,
	.opc2 = 5,
	.access = PL1_RW,
	.type = ARM_CP_NO_RAW | ARM_CP_ALIAS,
	.bank_fieldoffsets = { offsetoflow32(CPUARMState, cp15.dacr_s),
			       offsetoflow32(CPUARMState, cp15.dacr_ns) },
};

void core_attach(ARMCPU *cpu, const CoreFaults *faults)
{
	tlb_attach(cpu);
	caches_attach(cpu);

	define_cache_operation(cpu, CRM_INVALIDATE, 1, maintain_data);
	define_cache_operation(cpu, CRM_CLEAN, 1, maintain_data);
	define_cache_operation(cpu, CRM_CLEAN_TO_UNIFICATION, 1, maintain_data);
	define_cache_operation(cpu, CRM_CLEAN_AND_INVALIDATE, 1, maintain_data);
	define_cache_operation(cpu, CRM_INSTRUCTIONS, 0,
			       invalidate_instructions);
	define_cache_operation(cpu, CRM_INSTRUCTIONS_EVERYWHERE, 0,
			       invalidate_instructions);

	define_one_arm_cp_reg(cpu, &normal_worlds_diagnostic);
	if (faults->stuck_diagnostic)
		define_one_arm_cp_reg(cpu, &stuck_diagnostic);
	if (faults->dacr_alias)
		define_one_arm_cp_reg(cpu, &second_dacr);
}
