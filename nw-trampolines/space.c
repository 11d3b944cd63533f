// SPDX-License-Identifier: GPL-2.0
/*
 * To Linux, the monitor's tables are a large TLB: aborts fill them from Linux's
 * own tables, flushes empty them, and any of it may be dropped at any time.
 * This file lends the monitor's spaces to mms, and does the flushes.
 */
#include <asm/mmu_context.h>
#include <asm/tlbflush.h>
#include <linux/mm.h>
#include <linux/smp.h>

#include "guard.h"

DEFINE_RAW_SPINLOCK(guard_lock);

static struct mm_struct *owners[RM_FIRST_USER_ONLY];
static u32 loaded[NR_CPUS];

static void unmap_locked(u32 space, unsigned long first, unsigned long last)
{
	guard_call(RM_SMC_UNMAP, space, first, last, 0);
	if (guard_twins[space])
		guard_call(RM_SMC_UNMAP, guard_twins[space], first, last, 0);
}

static void release_locked(u32 space)
{
	guard_release_twin_locked(space);
	unmap_locked(space, 0, RM_USER_END - 1);
	atomic64_set(&owners[space]->context.id, 0);
	owners[space] = NULL;
}

bool guard_is_loaded_locked(u32 space)
{
	for (int cpu = 0; cpu < NR_CPUS; cpu++)
		if (loaded[cpu] == space)
			return true;
	return false;
}

static bool is_evictable(u32 space)
{
	return !guard_is_loaded_locked(space) &&
	       !READ_ONCE(owners[space]->context.session);
}

/* Few spaces can be loaded or attested, so the search always ends. */
static u32 claim_locked(struct mm_struct *mm)
{
	static u32 space;

	for (u32 tried = 0;; tried++) {
		space = space % (ARRAY_SIZE(owners) - 1) + 1;
		if (!owners[space])
			break;
		if (tried >= ARRAY_SIZE(owners) && is_evictable(space)) {
			release_locked(space);
			break;
		}
	}
	owners[space] = mm;
	atomic64_set(&mm->context.id, space);
	return space;
}

static void load_locked(u32 space)
{
	loaded[smp_processor_id()] = space;
	guard_call(RM_SMC_SWITCH, space, 0, 0, 0);
}

void check_and_switch_context(struct mm_struct *mm, struct task_struct *tsk)
{
	if (!guard_handed_over)
		return;

	guard(raw_spinlock_irqsave)(&guard_lock);
	if (mm == &init_mm)
		load_locked(0);
	else
		load_locked(guard_space(mm) ?: claim_locked(mm));
}

void rushmore_destroy_context(struct mm_struct *mm)
{
	guard(raw_spinlock_irqsave)(&guard_lock);
	if (guard_space(mm))
		release_locked(guard_space(mm));
}

static void stop_borrowing(void *mm)
{
	if (current->active_mm != mm || current->mm == mm)
		return;

	guard(raw_spinlock)(&guard_lock);
	/* So that switch_mm() loads it again. */
	cpumask_clear_cpu(smp_processor_id(), mm_cpumask(mm));
	load_locked(0);
}

/* Kernel threads keep the last mm loaded, which the monitor cannot tell. */
void guard_make_space_exclusive(struct mm_struct *mm)
{
	smp_call_function(stop_borrowing, mm, true);
}

void guard_unmap_all_locked(void)
{
	for (u32 space = 1; space < ARRAY_SIZE(owners); space++)
		if (owners[space])
			unmap_locked(space, 0, RM_USER_END - 1);
}

static void flush_user(struct mm_struct *mm, unsigned long start,
		       unsigned long end)
{
	end = min_t(unsigned long, end, RM_USER_END);
	guard(raw_spinlock_irqsave)(&guard_lock);
	if (guard_space(mm) && start < end)
		unmap_locked(guard_space(mm), start, end - 1);
	if (mm->context.shield)
		guard_unshare_locked(mm, start, end);
}

static void flush_kernel(unsigned long first, unsigned long last)
{
	if (!guard_handed_over) {
		__flush_tlb_all();
		return;
	}
	guard(raw_spinlock_irqsave)(&guard_lock);
	unmap_locked(0, max_t(unsigned long, first, RM_KERNEL_START), last);
}

void flush_tlb_mm(struct mm_struct *mm)
{
	flush_user(mm, 0, RM_USER_END);
}

void flush_tlb_range(struct vm_area_struct *vma, unsigned long start,
		     unsigned long end)
{
	flush_user(vma->vm_mm, start, end);
}

void flush_tlb_page(struct vm_area_struct *vma, unsigned long address)
{
	flush_user(vma->vm_mm, address, address + 1);
}

void rushmore_code_changed(struct mm_struct *mm, unsigned long start,
			   unsigned long end)
{
	flush_user(mm, start, end);
}

/* Fork only takes write access away, so the parent keeps its pages. */
void rushmore_write_protect(struct mm_struct *mm)
{
	u32 space;

	guard(raw_spinlock_irqsave)(&guard_lock);
	space = guard_space(mm);
	if (space)
		guard_call(RM_SMC_WRITE_PROTECT, space, 0, 0, 0);
	if (guard_twins[space])
		guard_call(RM_SMC_WRITE_PROTECT, guard_twins[space], 0, 0, 0);
	if (mm->context.shield)
		guard_unshare_locked(mm, 0, RM_USER_END);
}

void flush_tlb_kernel_range(unsigned long start, unsigned long end)
{
	if (start < end)
		flush_kernel(start, end - 1);
}

void flush_tlb_kernel_page(unsigned long address)
{
	flush_kernel(address, address);
}

void flush_tlb_all(void)
{
	flush_kernel(RM_KERNEL_START, ULONG_MAX);
	guard(raw_spinlock_irqsave)(&guard_lock);
	guard_unmap_all_locked();
}

void flush_bp_all(void)
{
	__flush_bp_all();
}
