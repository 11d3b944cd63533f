// SPDX-License-Identifier: GPL-2.0
/*
 * A shielded app's shadow: the process that has its pid, files and signals, and
 * makes its system calls. See abi/shield.h. vectors.S runs its threads.
 */
#include <abi/shield.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>
#include <linux/signal.h>
#include <linux/slab.h>
#include <rushmore/status.h>

#include "guard.h"
#include "shadow.h"

#define STDERR 2
#define ARM_SVC_SIZE 4

asmlinkage void rushmore_shield_event(u32 event, u32 r1, u32 r2, u32 r3);

bool rushmore_is_shielded(void)
{
	return test_thread_flag(TIF_SHIELDED);
}

/* False if the app is unshielded, or there is no room for it. */
bool guard_start_shield(struct mm_struct *mm)
{
	struct guard_result started =
		guard_call(RM_SMC_SHIELD_START, mm->context.session,
			   current_pt_regs()->ARM_sp, 0, 0);

	if (started.code != RM_OK)
		return false;
	mm->context.shield = started.r1 >> RM_SHIELD_NUMBER_BITS;
	current_thread_info()->attested_thread = started.r1;
	clear_thread_flag(TIF_IN_TWIN);
	set_thread_flag(TIF_SHIELDED);
	return true;
}

void guard_end_shield(struct mm_struct *mm)
{
	while (guard_call(RM_SMC_SHIELD_END, mm->context.shield, 0, 0, 0)
		       .code == RM_BUSY)
		cond_resched();
	WRITE_ONCE(mm->context.shield, 0);
}

/* The runtime has already made the new thread, or the copy of the space. */
int guard_copy_shielded(struct task_struct *child, unsigned long flags)
{
	struct guard_result made = { RM_OK, current_pt_regs()->ARM_r5 };

	if (!(flags & CLONE_VM)) {
		made = guard_call(RM_SMC_SHIELD_ADOPT,
				  current->mm->context.shield, 0, 0, 0);
		if (made.code != RM_OK)
			return -ENOMEM;
		child->mm->context.shield = made.r1 >> RM_SHIELD_NUMBER_BITS;
	}
	task_thread_info(child)->attested_thread = made.r1;
	return 0;
}

void guard_unshare_locked(struct mm_struct *mm, unsigned long start,
			  unsigned long end)
{
	struct guard_result done = {
		RM_OK,
		max(start & PAGE_MASK, (unsigned long)RM_SHIELD_SHARED_START)
	};

	while (done.code == RM_OK && done.r1 < end)
		done = guard_call(RM_SMC_SHIELD_UNSHARE, mm->context.shield,
				  done.r1, end, 0);
}

/* In place of a frame. Every signal is then blocked, until the runtime has read it. */
int rushmore_shield_signal(struct ksignal *signal, struct pt_regs *regs)
{
	u32 number = current_thread_info()->attested_thread %
		     BIT(RM_SHIELD_NUMBER_BITS);

	if (regs->ARM_pc == SHADOW_PC - ARM_SVC_SIZE) {
		regs->ARM_pc = SHADOW_PC;
		regs->ARM_r0 = RM_SHIELD_RESTART;
	}
	regs->ARM_r8 = true;
	return copy_siginfo_to_user((void __user *)RM_SHIELD_BOUNCE(number),
				    &signal->info);
}

/* Returns 0 or a signal, as share_page() does. */
static u32 fault_in(struct mm_struct *mm, unsigned long address, u32 access)
{
	const bool is_write = access & RM_ACCESS_WRITE;
	struct vm_area_struct *vma;
	u32 signal = SIGSEGV;

	mmap_read_lock(mm);
	vma = vma_lookup(mm, address);
	if (vma && vma->vm_flags & (is_write ? VM_WRITE : VM_READ | VM_WRITE))
		signal = handle_mm_fault(vma, address,
					 is_write ? FAULT_FLAG_WRITE : 0,
					 current_pt_regs()) &
					 VM_FAULT_ERROR ?
				 SIGBUS :
				 0;
	mmap_read_unlock(mm);
	return signal;
}

/* Returns 0 if the thread can try again, or else the signal that it gets. */
static u32 share_page(struct mm_struct *mm, unsigned long address, u32 access)
{
	u32 signal = 0;

	for (int tries = 0; tries < 2 && !signal; tries++) {
		scoped_guard(raw_spinlock_irqsave, &guard_lock)
		{
			u32 page = guard_find_page_locked(mm, address, access);

			if (page)
				return guard_call(RM_SMC_SHIELD_SHARE,
						  mm->context.shield, address,
						  page, 0)
							       .code ==
						       RM_DENIED ?
					       SIGBUS :
					       0;
		}
		signal = fault_in(mm, address, access);
	}
	return signal;
}

static const char *describe(u32 reason)
{
#define DESCRIBE(number, name, text) \
	if (reason == (number))      \
		return text;
	RUSHMORE_STATUS_TABLE(DESCRIBE)
	return "the secure world refused to run it";
}

/* The app is gone, so it cannot say why itself. */
static void report(u32 reason, u32 detail)
{
	char *line __free(kfree) = NULL;
	CLASS(fd, out)(STDERR);

	if (reason == RUSHMORE_E_KERNEL_LIED)
		line = kasprintf(GFP_KERNEL,
				 "%s: ended: %s, in system call %u\n",
				 current->comm, describe(reason), detail);
	else
		line = kasprintf(GFP_KERNEL, "%s: ended: %s\n", current->comm,
				 describe(reason));
	if (!line)
		return;
	pr_warn_ratelimited("rushmore: %s", line);
	if (fd_file(out))
		kernel_write(fd_file(out), line, strlen(line),
			     &fd_file(out)->f_pos);
}

/* All but a system call or an interrupt. */
void rushmore_shield_event(u32 event, u32 r1, u32 r2, u32 r3)
{
	struct pt_regs *regs = current_pt_regs();
	struct mm_struct *mm = current->mm;

	local_irq_enable();
	regs->ARM_r0 = 0;
	regs->ARM_r8 = false;
	if (event == RM_SHIELD_FAULT) {
		regs->ARM_r0 = share_page(mm, r1, r2);
	} else if (event == RM_SHIELD_SYSCALL) {
		mm->context.unlisted[0] = r1;
		mm->context.unlisted[1] = r2;
	} else {
		if (event != RM_SHIELD_ENDED) {
			r1 = SIGKILL;
			r2 = U32_MAX;
		}
		/* Each of its threads that is running comes here. */
		if (r2 && xchg(&mm->context.lost_reason, r2) != r2)
			report(r2, r3);
		do_group_exit(r1 & 0xff7f);
	}
}
