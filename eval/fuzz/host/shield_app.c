// SPDX-License-Identifier: BSD-2-Clause
/* Plays a shielded thread: the app, its runtime, and the gate's body. */
#include <string.h>

#include "descriptor_rule.h"
#include "module.h"

/* Each byte of a register that is the app's own, or the gate's. */
#define APP_SECRET 0xa5
#define GATE_SECRET 0x6a
#define GO_ON UINT32_MAX
#define MOST_TRIES 8
#define LINUX_ENOSYS 38

FUZZ_RESET struct fuzz_turn fuzz_turns[RM_CORES];

static unsigned int slot_of(const struct fuzz_turn *turn)
{
	return (turn->handle >> RM_SHIELD_NUMBER_BITS) % RM_SHIELD_SPACES;
}

static struct rm_shield_thread *block_of(const struct fuzz_turn *turn)
{
	const struct mon_space *running =
		mon_find_space(turn->handle >> RM_SHIELD_NUMBER_BITS);

	RULE(running &&
	     running->threads[turn->handle % RM_SHIELD_THREADS].page);
	return running->threads[turn->handle % RM_SHIELD_THREADS].block;
}

static bool *may_use_gate(const struct fuzz_turn *turn, uint32_t handle)
{
	return &fuzz_spaces[slot_of(turn)]
			.may_use_gate[handle % RM_SHIELD_THREADS];
}

static uint32_t abort_at(struct fuzz_turn *turn, uint32_t exception,
			 uint32_t status, uint32_t address)
{
	host_user()->fault_status = status;
	host_user()->fault_address = address;
	if (exception == RM_EXCEPTION_DATA &&
	    address >= RM_SHIELD_SHARED_START && address < RM_USER_END) {
		turn->event = RM_SHIELD_FAULT;
		turn->shown[1] = address & -PAGE;
		turn->shown[2] = status & FSR_WRITE ? RM_ACCESS_WRITE : 0;
	}
	return exception;
}

static uint32_t access_pages(struct fuzz_turn *turn)
{
	const uint32_t write = turn->deed.what == FUZZ_WRITE ? FSR_WRITE : 0;

	for (uint32_t *r = turn->deed.r; r[0] < r[1];
	     r[0] += HAL_MIN(PAGE, r[1] - r[0])) {
		uint32_t entry = fuzz_translate(slot_of(turn), r[0]);
		uint32_t *words;

		if (!entry)
			return abort_at(turn, RM_EXCEPTION_DATA,
					write | FSR_TRANSLATION, r[0]);
		if ((r[0] & -PAGE) == RM_GATE_KEY_PAGE)
			return abort_at(turn, RM_EXCEPTION_DATA,
					write | FSR_DOMAIN, r[0]);
		if (!BIT_OF(entry, 5) || (write && BIT_OF(entry, 9)))
			return abort_at(turn, RM_EXCEPTION_DATA,
					write | FSR_PERMISSION, r[0]);
		turn->tries = 0;
		if (!write || entry - RM_SHIELD_RAM_BASE >= RM_SHIELD_RAM_SIZE)
			continue;
		words = fuzz_shield_ram(entry & -PAGE);
		words[0] = words[1] = words[PAGE / 4 - 1] = turn->handle;
	}
	return GO_ON;
}

static uint32_t fill_page(struct fuzz_turn *turn)
{
	const uint32_t *r = turn->deed.r;
	const uint32_t entry = fuzz_translate(slot_of(turn), r[0]);

	if (!BIT_OF(entry, 5) || BIT_OF(entry, 9))
		return abort_at(
			turn, RM_EXCEPTION_DATA,
			FSR_WRITE | (entry ? FSR_PERMISSION : FSR_TRANSLATION),
			r[0]);
	if (entry - RM_SHIELD_RAM_BASE < RM_SHIELD_RAM_SIZE)
		memcpy(fuzz_shield_ram(entry & -PAGE), fuzz_file_page(r[1]),
		       PAGE);
	return GO_ON;
}

static uint32_t call(struct fuzz_turn *turn, struct rm_shield_regs *regs,
		     uint32_t number)
{
	memcpy(regs->r, turn->deed.r, sizeof(turn->deed.r));
	regs->r[3] = regs->r[4] = regs->r[5] = turn->handle;
	regs->r[7] = ~turn->handle;
	regs->r[12] = number;
	if (number >= RM_SHIELD_HOST && number <= RM_SHIELD_HOST_AND_END) {
		turn->event = RM_SHIELD_SYSCALL;
		memcpy(turn->shown + 1, regs->r, 6 * sizeof(*regs->r));
		turn->shown[7] = regs->r[7];
	}
	return RM_EXCEPTION_SVC;
}

static void take_result(struct fuzz_turn *turn)
{
	const uint32_t result = block_of(turn)->runtime.r[0];
	struct fuzz_deed *deed = &turn->deed;

	turn->has_called = turn->has_deed = false;
	if (deed->what == RM_SHIELD_SPAWN && result) {
		*may_use_gate(turn, result) =
			deed->r[0] && *may_use_gate(turn, turn->handle);
		fuzz_name_thread(result);
	} else if (deed->what >= RM_SHIELD_PROTECT &&
		   deed->what <= RM_SHIELD_SWAP) {
		if (deed->what == RM_SHIELD_SWAP)
			deed->r[2] += result - deed->r[0];
		deed->r[0] = result;
		turn->has_deed = deed->persists && result < deed->r[1];
	} else if (deed->what == RM_SHIELD_CHECK) {
		fuzz_end_check(result);
		turn->has_deed = deed->persists && result == RM_BUSY;
	} else if (deed->what == RM_SHIELD_FORK ||
		   deed->what == RM_SHIELD_END_FORK) {
		turn->has_deed = deed->persists && result == RM_BUSY;
		turn->tries = 0;
	}
}

static void scribble(const struct fuzz_turn *turn, const uint32_t *r)
{
	const struct mon_shielded *thread =
		&mon_spaces[slot_of(turn)].threads[r[2] % RM_SHIELD_THREADS];
	uint32_t *words =
		(uint32_t *)(thread->page ? thread->block : block_of(turn));

	words[r[1] % (sizeof(*thread->block) / sizeof(*words))] = r[0];
}

static uint32_t use_gate(struct fuzz_turn *turn, struct rm_shield_regs *regs)
{
	const struct fuzz_space *space = &fuzz_spaces[slot_of(turn)];
	const bool in_runtime = regs == &block_of(turn)->runtime;
	const uint32_t *r = turn->deed.r;
	const bool may = *may_use_gate(turn, turn->handle) &&
			 space->id == space->origin.first_space &&
			 fuzz_is_live(space->origin.session) &&
			 !(r[2] & PSR_THUMB);

	/* First it goes to the side that makes such a call. */
	if (in_runtime != (turn->deed.what == RM_SHIELD_USE_GATE)) {
		block_of(turn)->signal_waits = false;
		return call(turn, regs, RM_SHIELD_RETURN);
	}
	regs->r[0] = r[0];
	regs->r[7] = RM_GATE_SYSCALL;
	regs->r[12] = RM_SHIELD_USE_GATE;
	regs->pc = space->origin.gate + r[1];
	regs->cpsr = r[2];
	turn->has_deed = false;
	turn->gate =
		(struct fuzz_gate_call){ regs, may && r[0] != RM_GATE_SESSION,
					 may ? RM_GATE_OK : -LINUX_ENOSYS,
					 regs->pc };
	return RM_EXCEPTION_SVC;
}

void fuzz_check_gate_call(struct fuzz_turn *turn)
{
	const struct fuzz_gate_call *gate = &turn->gate;

	if (gate->caller)
		RULE(!gate->is_to_enter && gate->caller->r[0] == gate->r0 &&
		     gate->caller->pc == gate->pc);
	turn->gate.caller = NULL;
}

/* Returns an exception, or GO_ON if the deed was done without one. */
static uint32_t act(struct fuzz_turn *turn, struct rm_shield_regs *regs)
{
	const uint32_t *r = turn->deed.r;

	switch (turn->deed.what) {
	case FUZZ_READ:
	case FUZZ_WRITE:
		return access_pages(turn);
	case FUZZ_FILL:
		return fill_page(turn);
	case RM_SHIELD_USE_GATE:
	case FUZZ_USE_GATE:
		return use_gate(turn, regs);
	case FUZZ_EXCEPTION:
		turn->has_deed = false;
		if (r[0] == RM_EXCEPTION_SVC)
			return call(turn, regs, r[1]);
		return abort_at(turn, r[0], r[1], r[2]);
	case FUZZ_SCRIBBLE:
		scribble(turn, r);
		return GO_ON;
	default:
		turn->has_called = regs == &block_of(turn)->runtime;
		call(turn, regs, turn->deed.what);
		if (turn->has_called && turn->deed.what == RM_SHIELD_CHECK)
			fuzz_begin_check(slot_of(turn), r);
		return RM_EXCEPTION_SVC;
	}
}

static uint32_t play_gate(struct fuzz_turn *turn, struct rm_shield_regs *regs)
{
	const struct fuzz_space *space = &fuzz_spaces[slot_of(turn)];
	struct fuzz_gate_call *gate = &turn->gate;
	struct fuzz_deed deed = { 0 };

	RULE(gate->caller && gate->is_to_enter);
	RULE(regs->pc == space->origin.gate + RM_GATE_BODY && !regs->cpsr);
	RULE((uintptr_t)regs - (uintptr_t)hal_shield_window >=
	     RM_SHIELD_RAM_SIZE);

	if (!turn->next(&deed))
		deed = (struct fuzz_deed){ .what = FUZZ_EXCEPTION,
					   .r[0] = RM_EXCEPTION_INTERRUPT };
	memset(regs, GATE_SECRET, sizeof(*regs));
	/* Another thread may have written the caller's registers meanwhile. */
	*gate = (struct fuzz_gate_call){ gate->caller, false, RM_GATE_OK,
					 gate->caller->pc };
	if (deed.what == FUZZ_EXCEPTION && deed.r[0] != RM_EXCEPTION_SVC) {
		gate->r0 = gate->caller->r[0];
		gate->pc -= RM_GATE_RETURN;
		return abort_at(turn, deed.r[0], deed.r[1], deed.r[2]);
	}
	regs->r[0] = RM_GATE_OK;
	return RM_EXCEPTION_SVC;
}

static void check_block_has_no_secret(const struct fuzz_turn *turn)
{
	const struct mon_process *process =
		mon_find_process(fuzz_spaces[slot_of(turn)].origin.session);
	const uint32_t *words = (const uint32_t *)block_of(turn);

	for (size_t i = 0; i < offsetof(struct rm_shield_thread, extras) / 4;
	     i++) {
		RULE(words[i] != GATE_SECRET * 0x01010101U);
		for (int key = 0; process && words[i] && key < MON_KEYS; key++)
			RULE(words[i] !=
			     process->secrets.register_shares[key][0]);
	}
}

static uint32_t play_app(struct rm_shield_regs *regs)
{
	struct fuzz_turn *turn = FUZZ_TURN;
	struct rm_shield_thread *block = block_of(turn);

	RULE(host_user()->table == slot_of(turn));
	RULE(turn->has_entered ||
	     !memcmp(&block->app, &turn->before, sizeof(block->app)));
	for (struct fuzz_turn *other = fuzz_turns;
	     other < fuzz_turns + RM_CORES; other++)
		RULE(other == turn || !other->has_entered ||
		     other->handle != turn->handle);
	turn->has_entered = true;
	turn->event = RM_SHIELD_INTERRUPT;
	fuzz_check_shield(turn->handle >> RM_SHIELD_NUMBER_BITS);
	check_block_has_no_secret(turn);
	if (host_user()->key_domain_is_open)
		return play_gate(turn, regs);

	RULE(regs == &block->app || regs == &block->runtime);
	fuzz_check_gate_call(turn);
	if (turn->has_called)
		take_result(turn);
	for (;; turn->has_deed = false) {
		uint32_t exception;

		if (!turn->has_deed || turn->tries++ == MOST_TRIES) {
			turn->tries = 0;
			turn->has_deed = turn->next(&turn->deed);
		}
		memset(regs, APP_SECRET, sizeof(*regs));
		memset(&host_user()->unit, APP_SECRET,
		       sizeof(host_user()->unit));
		exception = turn->has_deed ? act(turn, regs) :
					     RM_EXCEPTION_INTERRUPT;
		if (exception != GO_ON)
			return exception;
	}
}

enum rm_shield_exception host_user_run(struct rm_shield_regs *regs)
{
	return host_user()->table < RM_SHIELD_SPACES ? play_app(regs) :
						       fuzz_play_instance(regs);
}
