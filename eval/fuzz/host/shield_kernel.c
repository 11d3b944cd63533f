// SPDX-License-Identifier: BSD-2-Clause
/* The kernel's side of each call about a shielded space, and what it gets back. */
#include <string.h>

#include "shield.h"

#define EVENT 12
#define LINUX_REGISTER 0x11110000U
#define MOST_CALLS_TO_END 4096

static FUZZ_RESET size_t threads_named;
static const struct fuzz_deed *plan;

void fuzz_name_thread(uint32_t handle)
{
	fuzz_names.shielded[threads_named++ % FUZZ_THREADS] = handle;
}

static void check_ended(uint32_t id, uint32_t *expected)
{
	const struct fuzz_space *space = &fuzz_spaces[id % RM_SHIELD_SPACES];
	const struct mon_process *process =
		mon_find_process(space->origin.session);

	RULE(space->has_ended && !space->pages && !space->hashing.page);
	if (process && id == space->origin.first_space)
		RULE(process->state == MON_ENDED &&
		     !process->is_withdrawing(process->slot));
	memcpy(expected + 1, mon_find_space(id)->ending, 3 * sizeof(*expected));
}

/* Puts in `expected` the results of a run, which are all that it may change. */
static void expect_event(uint32_t id, uint32_t *expected)
{
	const struct fuzz_turn *turn = FUZZ_TURN;
	const uint32_t event = fuzz_core->regs.r[EVENT];

	expected[EVENT] = event;
	if (event == RM_SHIELD_ENDED)
		check_ended(id, expected);
	else if (event != RM_SHIELD_INTERRUPT)
		RULE(event == turn->event);
	if (event == RM_SHIELD_SYSCALL)
		memcpy(expected + 1, turn->shown + 1, 7 * sizeof(*expected));
	if (event == RM_SHIELD_FAULT)
		memcpy(expected + 1, turn->shown + 1, 2 * sizeof(*expected));
}

static void begin_turn(uint32_t handle)
{
	const struct mon_space *space =
		mon_find_space(handle >> RM_SHIELD_NUMBER_BITS);
	const unsigned int number = handle % RM_SHIELD_THREADS;
	struct fuzz_turn *turn = FUZZ_TURN;

	*turn = (struct fuzz_turn){ .next = turn->next, .handle = handle };
	if (space && space->threads[number].page)
		turn->before = space->threads[number].block->app;
}

static void note_success(const uint32_t r[8], uint32_t r1)
{
	if (r[0] == RM_SMC_ATTEST || r[0] == RM_SMC_SHIELD_START)
		RULE(ch_session_find(r[1])->caller.shielded ==
		     (r[0] != RM_SMC_ATTEST));
	if (r[0] == RM_SMC_SHIELD_START)
		fuzz_note_start(r[1], r1 >> RM_SHIELD_NUMBER_BITS);
	if (r[0] == RM_SMC_SHIELD_START || r[0] == RM_SMC_SHIELD_ADOPT)
		fuzz_name_thread(r1);
}

uint32_t fuzz_shield_smc(const uint32_t r[8])
{
	static const struct rm_shield_extras unit = { .d = { 1, [31] = 2 },
						      .fpscr = 3 };
	const bool is_run = r[0] == RM_SMC_SHIELD_RUN;
	const uint32_t actor = is_run ? r[1] >> RM_SHIELD_NUMBER_BITS :
			       r[0] > RM_SMC_SHIELD_START ? r[1] :
							    0;
	struct mon_regs *regs = &fuzz_core->regs, expected;
	uint32_t result;

	for (unsigned int i = 0; i < 13; i++)
		regs->r[i] = i < 8 ? r[i] : LINUX_REGISTER + i;
	regs->cpsr = PSR_SVC;
	expected = *regs;
	host_core = &host_cores[fuzz_core - fuzz_cores];
	host_user()->unit = unit;
	begin_turn(r[1]);
	if (r[0] == RM_SMC_SHIELD_START)
		fuzz_note_pages(ch_session_find(r[1]));

	result = expected.r[0] = fuzz_smc(r);
	FUZZ_TURN->has_entered = false;
	fuzz_check_gate_call(FUZZ_TURN);
	if (result == RM_OK)
		note_success(r, regs->r[1]);
	fuzz_check_shield(actor);

	if (result == RM_OK && is_run)
		expect_event(actor, expected.r);
	else if (result == RM_OK && r[0] != RM_SMC_SHIELD_SHARE &&
		 r[0] != RM_SMC_SHIELD_END)
		expected.r[1] = regs->r[1];
	RULE(!memcmp(regs, &expected, sizeof(expected)));
	RULE(!host_user()->has_begun &&
	     !memcmp(&host_user()->unit, &unit, sizeof(unit)));
	return result;
}

static bool planned_deed(struct fuzz_deed *deed)
{
	*deed = *plan;
	plan += plan->what != RM_SHIELD_RETURN;
	return deed->what != RM_SHIELD_RETURN;
}

void fuzz_run_plan(uint32_t handle, const struct fuzz_deed *deeds)
{
	plan = deeds;
	FUZZ_TURN->next = planned_deed;
	SHIELD_SMC(RM_SMC_SHIELD_RUN, handle);
}

/* No core may be running it. */
void fuzz_end_shield(uint32_t id)
{
	for (int calls = 0; SHIELD_SMC(RM_SMC_SHIELD_END, id) == RM_BUSY;
	     calls++)
		RULE(calls < MOST_CALLS_TO_END);
}

void fuzz_end_shields(void)
{
	for (unsigned int slot = 0; slot < RM_SHIELD_SPACES; slot++)
		if (mon_spaces[slot].id)
			fuzz_end_shield(mon_spaces[slot].id);
	RULE(!mon_counters.shielded);
}
