// SPDX-License-Identifier: BSD-2-Clause
/* The app's threads and children, and its end. */
#include <linux/sched.h>

#include "model.h"

/* The monitor calls this for each new thread. This app has no signals. */
void signals_inherit(struct thread *child)
{
	if (child->is_vforked) {
		descriptors_inherit(child);
		files_inherit(child);
	}
}

void act_clone(void)
{
	const uint32_t vfork = CLONE_VM | CLONE_VFORK;
	const uint32_t thread =
		CLONE_VM | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;

	if (theme & DEVICES)
		act_write();
	CALL(clone, ANY_OF(0, vfork, vfork, thread), 0, 0, 0, 0);
	if (theme & DEVICES)
		act_wait();
}

void act_exit(void)
{
	CALL(shmget, 0);
	if (!self->is_vforked && !ONE_IN(4))
		return;
	leave.to_end = true;
	CALL(exit_group, 1);
	broken("an exit never returns");
}
