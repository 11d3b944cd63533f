// SPDX-License-Identifier: BSD-2-Clause
/* What each of the app's threads does: one action a step. */
#include "harness.h"

struct call *app_new_call(void)
{
	self->call = (struct call){ .began = secure_time,
				    .first_step = step_number };
	return &self->call;
}

/* The registers that are not arguments are secrets, and stay as they are. */
void app_call(struct call *call)
{
	struct rm_shield_regs *app = &self->block.app, before;

	memset(app->r, MARKER, sizeof(app->r));
	memcpy(app->r, call->args, sizeof(call->args));
	app->r[7] = call->form.number;
	app->lr = APP_CODE + PAGE + ANY_OF(4, 5, 8);
	app->pc = APP_CODE + 0x400;
	app->cpsr = ANY_OF(0x10, 0x10 | THUMB, 0xf80f0010);
	before = *app;
	upcall(RM_UPCALL_SYSCALL, 0);
	if (call->form.result.kind == '-')
		return;

	if (app->pc == before.pc) {
		call->result = before.r[0] = app->r[0];
	} else {
		call->result = RM_SHIELD_RESTART;
		before.pc -= before.cpsr & THUMB ? 2 : 4;
	}
	RULE(!memcmp(app, &before, sizeof(before)));
}

static void make_call(void)
{
	struct call *call = app_new_call();

	call->form = signature_pick();
	arguments_choose(call);
	if (!mappings_before(call))
		return;
	descriptors_before(call);
	signals_before(call);
	futexes_before(call);
	app_call(call);
	results_check(call);
	descriptors_after(call);
	mappings_after(call);
	signals_after(call);
	futexes_after(call);
}

static void act(void)
{
	const uint8_t choice = fuzz_byte(step);

	if (choice < 224) {
		make_call();
	} else if (choice < 238) {
		signals_describe(RM_SHIELD_BOUNCE(self->number), any_signal());
		self->block.signal_waits = true;
	} else if (choice < 254) {
		signals_return();
	} else {
		signals_fault();
	}
}

void app_run(void)
{
	if (self->first_upcall == RM_UPCALL_START) {
		start_process();
	} else {
		upcall(self->first_upcall, 0);
		RULE(self->block.app.r[0] == 0);
	}
	for (;;) {
		while (self->block.signal_waits)
			signals_take();
		thread_yield();
		self->wakes = 0;
		app_new_call();
		act();
	}
}
