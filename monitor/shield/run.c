// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs a shielded thread until it needs Linux. Its registers never leave its
 * block: Linux gets its own back, with only what the runtime chose to pass.
 */
#include <hal/crypto.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <string.h>

#include "../gate.h"
#include "shield.h"

#define EVENT 12 /* the register that Linux gets it in */
#define GO_ON UINT32_MAX
#define NO_SUCH_CALL (-38) /* as Linux has it */

#define FSR_KIND 0x40dU
#define FSR_TRANSLATION 0x005U
#define FSR_PERMISSION 0x00dU

/* Inlined, these would leave a system call's path short of registers. */
#define APART __attribute__((noinline))
#define READ_ONCE(word) (*(const volatile uint32_t *)&(word))

struct arguments {
	uint32_t r[6];
};

static void raise_fault(struct mon_shielded *thread)
{
	struct rm_shield_thread *block = thread->block;

	if (thread->in_runtime) {
		block->fault.pc = block->runtime.pc;
		block->runtime.pc = RM_SHIELD_RUNTIME_FAULT;
		block->runtime.cpsr = 0;
	} else {
		mon_upcall(thread, RM_UPCALL_FAULT);
	}
}

/* While fork copies the space, its other threads wait at their first fault. */
static uint32_t touch(struct mon_space *space, struct mon_shielded *thread,
		      uint32_t address, bool is_write)
{
	uint32_t result = RM_BUSY;

	hal_lock_masked();
	if (!space->has_ended && (!space->child || space->forker == thread ||
				  space->copied_to == RM_SHIELD_BLOCKS))
		result = mon_touch(space, address, is_write);
	if (result == RM_FULL)
		mon_make_room(space);
	hal_unlock_masked();
	return result;
}

static APART uint32_t take_fault(struct mon_space *space,
				 struct mon_shielded *thread,
				 uint32_t exception, uint32_t *linux_r)
{
	struct rm_shield_fault fault = { .exception = exception };
	uint32_t kind, result = RM_DENIED;

	if (__atomic_load_n(&space->has_ended, __ATOMIC_RELAXED))
		return RM_SHIELD_INTERRUPT;
	if (exception != RM_EXCEPTION_UNDEFINED)
		hal_user_describe(&fault);
	thread->block->fault = fault;
	kind = exception == RM_EXCEPTION_DATA ? fault.status & FSR_KIND : 0;
	if (kind == FSR_TRANSLATION || kind == FSR_PERMISSION) {
		if (mon_is_shared(fault.address)) {
			linux_r[1] = fault.address & -HAL_PAGE_SIZE;
			linux_r[2] = fault.status & MON_FSR_WRITE ?
					     RM_ACCESS_WRITE :
					     0;
			return RM_SHIELD_FAULT;
		}
		result = touch(space, thread, fault.address,
			       fault.status & MON_FSR_WRITE);
	}
	if (result == RM_DENIED)
		raise_fault(thread);
	return result == RM_BUSY ? RM_SHIELD_INTERRUPT : GO_ON;
}

/*
 * As abi/gate.h has it. The body runs on registers of ours, which no thread of
 * the app can see. Returns the exception that the caller has had, if any.
 */
static APART uint32_t pass_gate(struct mon_space *space,
				struct mon_shielded *thread,
				struct rm_shield_regs *app)
{
	struct rm_shield_regs inside = { 0 };
	struct mon_process *process;
	uint32_t exception, gate = 0;

	memcpy(inside.r, app->r, 4 * sizeof(*app->r));
	hal_lock_masked();
	process = thread->has_gate ? mon_space_process(space) : NULL;
	if (process && !(app->cpsr & PSR_THUMB)) {
		gate = process->gate;
		if (inside.r[0] != RM_GATE_SESSION)
			mon_gate_prepare(process, inside.r);
	}
	hal_unlock_masked();
	if (!gate) {
		app->r[0] = NO_SUCH_CALL;
		return GO_ON;
	}
	if (inside.r[0] == RM_GATE_SESSION) {
		app->r[0] = RM_GATE_OK;
		app->r[1] = space->session;
		return GO_ON;
	}

	inside.pc = gate + RM_GATE_BODY;
	hal_user_key_domain(true);
	exception = hal_user_enter(&inside, 0);
	hal_user_key_domain(false);
	if (exception == RM_EXCEPTION_SVC) {
		app->r[0] = inside.r[0];
		exception = GO_ON;
	} else {
		app->pc -= RM_GATE_RETURN;
		hal_lock_masked();
		mon_counters.gate_rewinds++;
		hal_unlock_masked();
	}
	hal_wipe(&inside, sizeof(inside));
	return exception;
}

static APART uint32_t serve(struct mon_space *space,
			    struct mon_shielded *thread, uint32_t call)
{
	bool has_ended;

	/* After any exception it is rewound. The runtime's buffers are all there. */
	if (call == RM_SHIELD_USE_GATE)
		return pass_gate(space, thread, &thread->block->runtime) ==
				       GO_ON ?
			       GO_ON :
			       RM_SHIELD_INTERRUPT;
	hal_lock_masked();
	if (!space->has_ended)
		mon_serve(space, thread, call);
	has_ended = space->has_ended;
	hal_unlock_masked();
	return has_ended ? RM_SHIELD_INTERRUPT : GO_ON;
}

static inline uint32_t take_call(struct mon_space *space,
				 struct mon_shielded *thread, uint32_t *linux_r,
				 enum mon_turn *next)
{
	struct rm_shield_thread *block = thread->block;
	uint32_t *r = block->runtime.r, call = READ_ONCE(r[12]);

	if (call == RM_SHIELD_RETURN) {
		thread->in_runtime = false;
		return GO_ON;
	}
	if (call > RM_SHIELD_HOST_AND_END)
		return serve(space, thread, call);
	if (call == RM_SHIELD_HOST_OR_SIGNAL && block->signal_waits) {
		r[0] = RM_SHIELD_RESTART;
		return GO_ON;
	}
	*(struct arguments *)(linux_r + 1) = *(const struct arguments *)r;
	linux_r[7] = r[7];
	*next = call == RM_SHIELD_HOST_AND_END ? MON_ABSENT : MON_AWAITS_RESULT;
	return RM_SHIELD_SYSCALL;
}

/* Returns what the thread waits for, with the event in Linux's registers. */
static APART enum mon_turn run(struct mon_space *space,
			       struct mon_shielded *thread, uint32_t *linux_r)
{
	struct rm_shield_thread *block = thread->block;
	enum mon_turn next = MON_INTERRUPTED;
	uint32_t event = GO_ON, exception;

	while (event == GO_ON) {
		if (!thread->in_runtime && block->signal_waits)
			mon_upcall(thread, RM_UPCALL_SIGNAL);
		if (thread->in_runtime) {
			exception = hal_user_enter(&block->runtime, 0);
			if (exception == RM_EXCEPTION_SVC) {
				event = take_call(space, thread, linux_r,
						  &next);
				continue;
			}
		} else {
			exception = hal_user_enter(&block->app, block->tls);
			if (exception == RM_EXCEPTION_SVC &&
			    block->app.r[7] == RM_GATE_SYSCALL)
				exception =
					pass_gate(space, thread, &block->app);
		}
		if (exception == RM_EXCEPTION_SVC)
			mon_upcall(thread, RM_UPCALL_SYSCALL);
		else if (exception == RM_EXCEPTION_INTERRUPT)
			event = RM_SHIELD_INTERRUPT;
		else if (exception != GO_ON)
			event = take_fault(space, thread, exception, linux_r);
	}
	linux_r[EVENT] = event;
	return event == RM_SHIELD_FAULT ? MON_AWAITS_PAGE : next;
}

static bool is_on_panel(const struct mon_space *space)
{
	const struct mon_process *process = mon_find_process(space->session);

	return process && process->shield == space->id &&
	       process->is_withdrawing &&
	       process->is_withdrawing(process->slot);
}

/* Linux hears of the end only once the space and its pictures are wiped. */
static APART uint32_t report_end(struct mon_space *space, uint32_t *linux_r)
{
	linux_r[EVENT] = RM_SHIELD_INTERRUPT;
	if (mon_wipe_some(space) && !is_on_panel(space)) {
		linux_r[EVENT] = RM_SHIELD_ENDED;
		memcpy(linux_r + 1, space->ending, sizeof(space->ending));
	}
	return RM_OK;
}

static inline void take_answer(struct mon_shielded *thread, const uint32_t *r)
{
	struct rm_shield_thread *block = thread->block;

	if (thread->turn == MON_AWAITS_RESULT) {
		block->runtime.r[0] = r[2];
	} else if (thread->turn == MON_AWAITS_PAGE && r[2]) {
		block->fault.exception = RM_EXCEPTION_REFUSED;
		block->fault.status = r[2];
		raise_fault(thread);
	}
	if (r[3])
		block->signal_waits = true;
}

uint32_t mon_shield_run(struct mon_core *core)
{
	uint32_t *r = core->regs.r;
	uint32_t number = r[1] % (1U << RM_SHIELD_NUMBER_BITS);
	struct mon_space *space = mon_find_space(r[1] >> RM_SHIELD_NUMBER_BITS);
	struct mon_shielded *thread;
	struct hal_normal_fp *normal = &core->normal_fp;
	enum mon_turn next;

	if (!space || number >= RM_SHIELD_THREADS)
		return RM_INVALID;
	if (space->has_ended)
		return report_end(space, r);
	thread = &space->threads[number];
	if (thread->turn <= MON_IN_USER_MODE)
		return RM_OUT_OF_TURN;
	take_answer(thread, r);
	thread->turn = MON_IN_USER_MODE;
	space->threads_running++;
	hal_unlock_masked();

	hal_user_begin(&thread->block->extras, normal);
	hal_user_load(space->slot);
	next = run(space, thread, r);
	if (!RM_DEFENDS(shield_neon))
		memcpy(normal->d, thread->block->extras.d, sizeof(normal->d));
	hal_user_end(&thread->block->extras, normal);

	hal_lock_masked();
	thread->turn = next;
	space->threads_running--;
	return RM_OK;
}
