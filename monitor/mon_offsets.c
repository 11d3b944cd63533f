// SPDX-License-Identifier: BSD-2-Clause
/* The build turns this into generated/mon_offsets.h, for entry.S. */
#include <gen-asm-defines.h>

#include "group.h"
#include "short_cut.h"

#define AT(name, type, field) DEFINE(name, offsetof(struct type, field))
#define AFTER_SP(field)                        \
	(offsetof(struct mon_context, field) - \
	 offsetof(struct mon_context, regs.sp))

_Static_assert(sizeof(struct mon_core) + MON_STACK_SIZE <= 1 << MON_BLOCK_SHIFT,
	       "a core's block holds both");
_Static_assert(!offsetof(struct mon_core, regs) &&
		       !offsetof(struct mon_regs, r) &&
		       AFTER_SP(regs.lr) == 4 && AFTER_SP(regs.pc) == 8 &&
		       AFTER_SP(regs.cpsr) == 12 && AFTER_SP(tls) == 16 &&
		       AFTER_SP(svc_size) == 20,
	       "entry.S moves these in one instruction");
_Static_assert(MON_NOT_CLONING == 0 && RM_GATE_SYSCALL >= PRIVATE_SYSCALLS,
	       "the short cuts count on both");

DEFINES
{
	AT(MON_CORE_PC, mon_core, regs.pc);
	AT(MON_CORE_CPSR, mon_core, regs.cpsr);
	AT(MON_CORE_THREAD, mon_core, thread);
	AT(MON_CORE_USER_ONLY, mon_core, user_only);
	AT(CORE_IN_GATE, mon_core, in_gate);

	AT(THREAD_STATE, mon_thread, state);
	AT(THREAD_GROUP, mon_thread, group);
	AT(THREAD_REGS, mon_thread, context.regs);
	AT(THREAD_SP, mon_thread, context.regs.sp);
	AT(THREAD_SVC_SIZE, mon_thread, context.svc_size);
	AT(THREAD_CLONE, mon_thread, clone);
	DEFINE(THREAD_BYTES, sizeof(struct mon_thread));
	DEFINE(THREAD_SUSPENDED, MON_SUSPENDED);
	DEFINE(THREAD_RUNNING, MON_RUNNING);

	AT(GROUP_PROCESS, mon_group, process);
	AT(GROUP_SPACE, mon_group, space);
	AT(GROUP_RUNNING, mon_group, threads_running);
	AT(GROUP_THREADS, mon_group, threads);

	AT(PROCESS_STATE, mon_process, state);
	DEFINE(PROCESS_LIVE, MON_LIVE);

	DEFINE(HANDLE_NUMBER_BITS, 32 - MON_ID_BITS);
	DEFINE(HANDLE_NUMBERS, MON_THREADS);
}
