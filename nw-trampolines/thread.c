// SPDX-License-Identifier: GPL-2.0
/* Tells the monitor what becomes of each attested thread. */
#include <linux/arm-smccc.h>
#include <linux/init.h>
#include <linux/notifier.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <asm/thread_notify.h>
#include <asm/unistd.h>

#include "guard.h"

asmlinkage void rushmore_resume_refused(void);

void guard_set_thread(struct thread_info *thread, u32 handle)
{
	thread->attested_thread = handle;
	/* It may have called exec from a twin. */
	clear_ti_thread_flag(thread, TIF_IN_TWIN);
	set_ti_thread_flag(thread, TIF_ATTESTED);
}

void rushmore_resume_refused(void)
{
	clear_thread_flag(TIF_ATTESTED);
	local_irq_enable();
	guard_end_session(current->mm);
}

/* Only a thread stays attested: a child process, vfork's too, does not. */
int rushmore_copy_thread(struct task_struct *child, unsigned long flags)
{
	struct guard_result spawned;

	if (test_tsk_thread_flag(child, TIF_SHIELDED))
		return guard_copy_shielded(child, flags);
	if (!test_tsk_thread_flag(child, TIF_ATTESTED))
		return 0;
	clear_tsk_thread_flag(child, TIF_ATTESTED);
	if (!(flags & CLONE_THREAD))
		return 0;

	/* Its arguments are in memory, not registers. libc falls back. */
	if (syscall_get_nr(current, current_pt_regs()) == __NR_clone3)
		return -ENOSYS;

	spawned = guard_call(RM_SMC_SPAWN,
			     current_thread_info()->attested_thread, 0, 0, 0);
	if (spawned.code == RM_OK)
		guard_set_thread(task_thread_info(child), spawned.r1);
	return spawned.code == RM_FULL ? -EAGAIN : 0;
}

/* `regs` now enter the handler. A refusal shows at the next resume. */
void rushmore_signal(int signal, unsigned long r0, unsigned long pc,
		     struct pt_regs *regs)
{
	struct arm_smccc_res ignored;

	if (!test_thread_flag(TIF_ATTESTED))
		return;

	/* Linux leaves a Thumb handler's bit 0 in pc, and the monitor does not. */
	regs->ARM_pc &= ~1UL;
	arm_smccc_smc(RM_SMC_SIGNAL, current_thread_info()->attested_thread, r0,
		      pc, signal, regs->ARM_pc | (thumb_mode(regs) ? 1 : 0),
		      regs->ARM_sp, 0, &ignored);
}

static int on_thread_event(struct notifier_block *block, unsigned long event,
			   void *data)
{
	struct thread_info *thread = data;

	if (event == THREAD_NOTIFY_FLUSH)
		clear_ti_thread_flag(thread, TIF_SHIELDED);
	if ((event == THREAD_NOTIFY_EXIT || event == THREAD_NOTIFY_FLUSH) &&
	    test_and_clear_ti_thread_flag(thread, TIF_ATTESTED))
		guard_call(RM_SMC_EXIT_THREAD, thread->attested_thread, 0, 0,
			   0);
	return NOTIFY_DONE;
}

static int __init watch_threads(void)
{
	static struct notifier_block block = { .notifier_call =
						       on_thread_event };

	return thread_register_notifier(&block);
}
core_initcall(watch_threads);
