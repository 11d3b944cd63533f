// SPDX-License-Identifier: GPL-2.0
/*
 * An abort may only mean that the monitor's tables lag behind Linux's. So look
 * in Linux's first, and call its fault handler if they forbid the access too.
 */
#include <linux/extable.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <asm/pgtable-hwdef.h>
#include <asm/system_misc.h>

#include "../../arch/arm/mm/fault.h"
#include "guard.h"

#define FS_SECTION_TRANSLATION 5
#define FS_PAGE_TRANSLATION 7
#define FS_PAGE_DOMAIN 11
#define FS_PAGE_PERMISSION 15

/* STR Rt, [Rn, offset], which is what writel() compiles to. */
#define STR_MASK 0x0d700000
#define STR 0x05000000

/* Not one of the monitor's results. */
#define LINUX_FORBIDS U32_MAX

asmlinkage void rushmore_data_abort(unsigned long address, unsigned int fsr,
				    struct pt_regs *regs);
asmlinkage void rushmore_prefetch_abort(unsigned long address, unsigned int fsr,
					struct pt_regs *regs);

/* The descriptor that the hardware would have found in Linux's tables. */
static u32 walk(struct mm_struct *mm, unsigned long address)
{
	pmd_t pmd = READ_ONCE(*pmd_off(mm, address));

	if ((pmd_val(pmd) & PMD_TYPE_MASK) != PMD_TYPE_TABLE)
		return 0;
	return READ_ONCE(pte_offset_kernel(&pmd, address)[PTE_HWTABLE_PTRS]);
}

static bool permits(u32 descriptor, unsigned long address, u32 access)
{
	return descriptor &&
	       (address >= TASK_SIZE || (descriptor & PTE_EXT_AP1)) &&
	       !((access & RM_ACCESS_WRITE) && (descriptor & PTE_EXT_APX)) &&
	       !((access & RM_ACCESS_EXECUTE) && (descriptor & PTE_EXT_XN));
}

u32 guard_find_page_locked(struct mm_struct *mm, unsigned long address,
			   u32 access)
{
	u32 descriptor = walk(mm, address);

	return permits(descriptor, address, access) ? descriptor : 0;
}

/* Outside a twin a page is writable or executable in turn: this never ends. */
static bool writes_own_page(unsigned long address, u32 access,
			    struct pt_regs *regs)
{
	unsigned long pc = instruction_pointer(regs);
	unsigned long last = pc + (thumb_mode(regs) ? 2 : 0);

	return (access & RM_ACCESS_WRITE) &&
	       (PFN_DOWN(address) == PFN_DOWN(pc) ||
		PFN_DOWN(address) == PFN_DOWN(last));
}

static u32 emulate_store(u32 physical, struct pt_regs *regs)
{
	u32 insn;

	if (user_mode(regs))
		return RM_DENIED;
	insn = *(u32 *)instruction_pointer(regs);
	if ((insn & STR_MASK) != STR)
		return RM_DENIED;

	/* A refused write is dropped, as the bus would drop it. */
	guard_call(RM_SMC_WRITE_REGISTER, physical,
		   regs->uregs[(insn >> 12) & 0xf], 0, 0);
	regs->ARM_pc += sizeof(insn);
	return RM_OK;
}

static u32 map_in_space_locked(struct mm_struct *mm, unsigned long address,
			       u32 descriptor, u32 access)
{
	if (!(access & RM_ACCESS_EXECUTE))
		return guard_call(RM_SMC_MAP, guard_space(mm), address,
				  descriptor, access)
			.code;
	if (guard_needs_twin_locked(mm, address, descriptor))
		return RM_FORBIDDEN_CODE;
	return guard_map_code_locked(mm, address, descriptor);
}

static u32 map_locked(struct mm_struct *mm, unsigned long address,
		      u32 descriptor, u32 access, struct pt_regs *regs)
{
	u32 code;

	if (test_thread_flag(TIF_IN_TWIN) && user_mode(regs))
		return guard_map_in_twin_locked(mm, address, descriptor,
						access);

	code = map_in_space_locked(mm, address, descriptor, access);
	if (code == RM_OK && !(descriptor & PTE_EXT_XN) &&
	    writes_own_page(address, access, regs))
		code = RM_FORBIDDEN_CODE;
	if (code == RM_FORBIDDEN_CODE && user_mode(regs))
		return guard_move_to_twin_locked(mm, address, descriptor);
	return code;
}

static u32 fill(unsigned long address, u32 access, struct pt_regs *regs)
{
	struct mm_struct *mm = address < TASK_SIZE ? current->mm : &init_mm;
	u32 descriptor, code;

	if (!mm || (mm == &init_mm && user_mode(regs)))
		return LINUX_FORBIDS;

	guard(raw_spinlock_irqsave)(&guard_lock);
	descriptor = guard_find_page_locked(mm, address, access);
	if (!descriptor)
		return LINUX_FORBIDS;

	code = map_locked(mm, address, descriptor, access, regs);
	if (code == RM_FULL) {
		guard_unmap_all_locked();
		code = map_locked(mm, address, descriptor, access, regs);
	}
	if (code == RM_PROXIED)
		return emulate_store((descriptor & PAGE_MASK) |
					     offset_in_page(address),
				     regs);
	/* The access will fault again, and by then the wait may be over. */
	return code == RM_BUSY ? RM_OK : code;
}

static void refused(unsigned long address, unsigned int fsr, u32 code,
		    struct pt_regs *regs)
{
	if (user_mode(regs)) {
		local_irq_enable();
		pr_warn_ratelimited(
			"rushmore: %s[%d] may not %s 0x%08lx\n", current->comm,
			task_pid_nr(current),
			code == RM_FORBIDDEN_CODE ? "execute" : "map", address);
		force_sig_fault(SIGSEGV, SEGV_ACCERR, (void __user *)address);
	} else if (!fixup_exception(regs)) {
		die("the monitor refused a mapping", regs, fsr);
	}
}

static __always_inline void
handle(unsigned long address, unsigned int fsr, u32 access,
       struct pt_regs *regs,
       void (*linux_handler)(unsigned long, unsigned int, struct pt_regs *))
{
	int status = fsr_fs(fsr);
	u32 code;

	if (!guard_handed_over ||
	    (status != FS_SECTION_TRANSLATION &&
	     status != FS_PAGE_TRANSLATION && status != FS_PAGE_DOMAIN &&
	     status != FS_PAGE_PERMISSION)) {
		linux_handler(address, fsr, regs);
		return;
	}

	code = fill(address, access, regs);
	if (code == LINUX_FORBIDS) {
		/* Linux knows nothing of the monitor's first level or domains. */
		if (status != FS_PAGE_PERMISSION)
			fsr = (fsr & ~FSR_FS3_0) | FS_PAGE_TRANSLATION;
		linux_handler(address, fsr, regs);
		/* Saves a second abort, which would report any refusal. */
		if (address < TASK_SIZE && user_mode(regs))
			fill(address, access, regs);
	} else if (code != RM_OK) {
		refused(address, fsr, code, regs);
	}
}

void rushmore_data_abort(unsigned long address, unsigned int fsr,
			 struct pt_regs *regs)
{
	/*
	 * Cortex-A9 erratum 775420: after a cache operation has aborted, an ISB
	 * can deadlock unless a DSB comes first. The monitor starts with an ISB.
	 */
	dsb(sy);
	handle(address, fsr, fsr & FSR_WRITE ? RM_ACCESS_WRITE : 0, regs,
	       do_DataAbort);
}

void rushmore_prefetch_abort(unsigned long address, unsigned int fsr,
			     struct pt_regs *regs)
{
	handle(address, fsr, RM_ACCESS_EXECUTE, regs, do_PrefetchAbort);
}
