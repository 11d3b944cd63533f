// SPDX-License-Identifier: GPL-2.0
/* A process's attestation, from exec to its end. */
#include <linux/binfmts.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/sched/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/seq_file.h>
#include <rushmore/status.h>

#include "guard.h"

/* Orders the end of a session with other threads that notice it. */
static DEFINE_MUTEX(session_lock);

void rushmore_init_context(struct mm_struct *mm)
{
	/* A child keeps its parent's reason, if it has one, but no session. */
	mm->context.session = 0;
	mm->context.shield = 0;
	if (!mm->context.lost_reason)
		mm->context.lost_reason = RUSHMORE_E_NOT_ATTESTED;
}

/* The monitor may have ended it, before any of its threads has noticed. */
bool guard_session_lives(const struct mm_struct *mm)
{
	u32 session = READ_ONCE(mm->context.session);

	return session && !guard_call(RM_SMC_QUERY, session, 0, 0, 0).r1;
}

void guard_end_session(struct mm_struct *mm)
{
	struct guard_result end;

	guard(mutex)(&session_lock);
	if (!mm->context.session)
		return;

	/* A thread in user mode faults at once, now that nothing is mapped. */
	do {
		end = guard_call(RM_SMC_END, mm->context.session, 0, 0, 0);
		cond_resched();
	} while (end.code == RM_BUSY);

	mm->context.lost_reason =
		end.code == RM_OK ? end.r1 : RUSHMORE_E_NOT_ATTESTED;
	mm->context.lost_address = end.r2;
	WRITE_ONCE(mm->context.session, 0);
	guard_tee_reap();
}

void rushmore_exit_mm(struct mm_struct *mm)
{
	if (mm->context.shield)
		guard_end_shield(mm);
	if (mm->context.session)
		guard_end_session(mm);
}

static struct guard_result attest(struct mm_struct *mm)
{
	guard(preempt)();
	guard_make_space_exclusive(mm);
	return guard_call(RM_SMC_ATTEST, mm->context.session,
			  current_pt_regs()->ARM_sp, 0, 0);
}

/* A program that cannot be attested still runs, and can ask why. */
void rushmore_exec(struct linux_binprm *bprm, unsigned long load_bias)
{
	struct mm_struct *mm = current->mm;
	struct guard_result attested;
	u32 result = 0;

	mm->context.lost_reason = guard_launch(bprm->file, load_bias, &result);
	if (mm->context.lost_reason) {
		mm->context.lost_address = result;
		return;
	}

	WRITE_ONCE(mm->context.session, result);
	if (guard_start_shield(mm))
		return;
	attested = attest(mm);
	if (attested.code == RM_OK)
		guard_set_thread(current_thread_info(), attested.r1);
	else
		guard_end_session(mm);
}

/* RM_PROC_ATTESTATION */
int proc_pid_arch_status(struct seq_file *file, struct pid_namespace *ns,
			 struct pid *pid, struct task_struct *task)
{
	struct mm_struct *mm = get_task_mm(task);
	struct guard_result state = { .r1 = RUSHMORE_E_NOT_ATTESTED };
	u32 shield = 0, unlisted[2];

	if (mm) {
		mutex_lock(&session_lock);
		state.r1 = mm->context.lost_reason;
		state.r2 = mm->context.lost_address;
		if (mm->context.session)
			state = guard_call(RM_SMC_QUERY, mm->context.session, 0,
					   0, 0);
		mutex_unlock(&session_lock);
		shield = mm->context.shield;
		memcpy(unlisted, mm->context.unlisted, sizeof(unlisted));
		mmput(mm);
	}
	seq_printf(file, "%u 0x%08x\n", state.r1, state.r2);
	if (shield)
		seq_printf(file, "shielded %u 0x%08x\n", unlisted[0],
			   unlisted[1]);
	return 0;
}
