// SPDX-License-Identifier: BSD-2-Clause
/*
 * The monitor by itself, with the real integrity monitor below it and nothing
 * above. Each case is a process that is live in space 1, and has one thread.
 */
#include <abi/smc.h>
#include <assert.h>
#include <hal/registry.h>
#include <integrity/mmu.h>
#include <string.h>

#include "../../platform/host/machine.h"
#include "../group.h"
#include "../shield/shield.h"

#define VECTORS 0x80100000U
#define TEXT_FRAME 0x10100000U
#define LINUX_L1 0x10004000U
#define DATA_FRAME 0x20000000U
#define ENTRY 0x10000U
#define GATE 0x10100U
#define HANDLER 0x10200U
#define RESTORER 0x10300U
#define DATA 0x20000U
#define STACK 0x70000000U
#define SHARE 0x5ec2e7U

enum {
	GETPID = 20,
	CLONE = 120,
	SIGRETURN = 173,
	SIGACTION = 174
};
enum {
	SVC_VECTOR = 2,
	DATA_ABORT_VECTOR = 4,
	IRQ_VECTOR = 6
};

struct test_case {
	const char *name;
	void (*run)(void);
};

HAL_REGISTRY_DECLARE(cases, struct test_case);

#define CASE(name)                                                            \
	static void name(void);                                               \
	HAL_REGISTER(cases, struct test_case, case_##name) = { #name, name }; \
	static void name(void)

#define SMC(...) smc((uint32_t[8]){ __VA_ARGS__ })

static const uint8_t runtime[HAL_PAGE_SIZE];
MON_RUNTIME(empty) = { runtime, runtime + sizeof(runtime) };

static struct mon_core core;
static struct mon_process *process;
static uint32_t thread;
/* The thread's registers, as Linux was last shown them. */
static struct mon_regs seen;

static uint32_t smc(const uint32_t r[8])
{
	core.regs = (struct mon_regs){ .cpsr = PSR_SVC };
	memcpy(core.regs.r, r, 8 * sizeof(*r));
	mon_call(&core);
	return core.thread ? RM_OK : core.regs.r[0];
}

static uint32_t *linux_word(uint32_t physical)
{
	return (uint32_t *)hal_linux_ram(physical);
}

static uint32_t hand_over(void)
{
	host_machine_init();
	host_in_monitor_mode = true;
	host_core->sctlr = 0x10002005;
	host_core->prrr = 0xff0a81a8;
	host_core->nmrr = 0x40e040e0;
	host_core->ttbr1 = LINUX_L1;
	*linux_word(LINUX_L1 + (VECTORS >> 20) * 4) = TEXT_FRAME | 0x8402;
	for (uint32_t at = 0; at < 32; at += 4)
		*linux_word(TEXT_FRAME + at) = 0xe1600070;
	return SMC(RM_SMC_HANDOVER, VECTORS, VECTORS + 0x100000, VECTORS, 1);
}

static void launch(void)
{
	process = mon_reserve_process();
	process->entry = ENTRY;
	process->gate = GATE;
	process->secrets.register_shares[MON_MAC_KEY][0] = SHARE;
	process->state = MON_READY;
	assert(SMC(RM_SMC_SWITCH, 1) == RM_OK);
	assert(SMC(RM_SMC_ATTEST, process->id, STACK) == RM_OK);
	thread = core.regs.r[1];
	seen = (struct mon_regs){ .sp = STACK, .pc = ENTRY, .cpsr = PSR_USER };
}

static uint32_t resume(uint32_t r0)
{
	return SMC(RM_SMC_RESUME, thread, r0, seen.pc, seen.cpsr, seen.sp,
		   seen.lr);
}

/* Returns the vector at which Linux is entered, or 0 if the thread goes on. */
static uint32_t take(uint32_t vector)
{
	const uint32_t mode = vector == SVC_VECTOR ? PSR_SVC : PSR_IRQ;
	const struct hal_banked *banked = &host_core->banked[mode];
	const uint32_t past = vector == SVC_VECTOR ? 0 : 4;

	hal_write_banked(mode, core.regs.pc + past, core.regs.cpsr);
	core.regs.pc = VECTORS + 4 * vector + 4;
	core.regs.cpsr = mode;
	mon_trap(&core);
	seen = core.regs;
	seen.pc = banked->lr - past;
	seen.cpsr = banked->spsr;
	return core.thread ? 0 : (core.regs.pc & 0xff) / 4;
}

static uint32_t system_call(uint32_t number, uint32_t r0, uint32_t r1)
{
	core.regs.r[0] = r0;
	core.regs.r[1] = r1;
	core.regs.r[7] = number;
	core.regs.pc += 4;
	return take(SVC_VECTOR);
}

static bool has_ended(enum rushmore_status reason)
{
	return process->state == MON_ENDED && process->end_reason == reason &&
	       !process->secrets.register_shares[MON_MAC_KEY][0];
}

static bool is_key_domain_open(void)
{
	return host_core->dacr != 1;
}

CASE(the_table_fills_up_and_never_gives_an_id_twice_running)
{
	struct mon_process *last = NULL;
	uint32_t id;

	for (int n = 1; n < MON_PROCESSES; n++)
		last = mon_reserve_process();
	assert(last && !mon_reserve_process());
	id = last->id;
	assert(id && !mon_find_process(id));
	mon_free_process(last);
	assert(mon_reserve_process() == last && last->id != id);
}

CASE(only_the_first_reason_to_end_is_kept)
{
	mon_end_process(process, RUSHMORE_E_REVOKED, 1);
	mon_end_process(process, RUSHMORE_E_TOO_OLD, 2);
	assert(has_ended(RUSHMORE_E_REVOKED) && resume(0) == RM_ENDED);
	assert(SMC(RM_SMC_END, process->id) == RM_OK && !process->is_held);
	assert(core.regs.r[1] == RUSHMORE_E_REVOKED && core.regs.r[2] == 1);
}

CASE(linux_gives_a_system_calls_result_and_nothing_else)
{
	assert(resume(7) == RM_OK && core.regs.pc == ENTRY && !core.regs.r[0]);
	assert(!(host_core->sctlr & HAL_SCTLR_V));
	core.regs.r[9] = 99;
	assert(system_call(GETPID, 1, 2) == SVC_VECTOR);
	assert(host_core->sctlr & HAL_SCTLR_V);
	assert(resume(7) == RM_OK && core.regs.r[0] == 7 &&
	       core.regs.r[9] == 99);
	assert(take(IRQ_VECTOR) == IRQ_VECTOR);
	assert(resume(8) == RM_OK && core.regs.r[0] == 7);
}

CASE(a_restarted_system_call_keeps_its_argument)
{
	assert(resume(0) == RM_OK && system_call(GETPID, 5, 0));
	seen.pc -= 4;
	assert(resume(-4) == RM_OK && core.regs.pc == ENTRY &&
	       core.regs.r[0] == 5);
}

CASE(any_change_to_where_a_thread_resumes_ends_its_process)
{
	uint32_t *const fields[] = { &seen.pc, &seen.sp, &seen.lr, &seen.cpsr };

	for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++) {
		*fields[i] ^= PSR_THUMB;
		assert(resume(0) == RM_ENDED &&
		       has_ended(RUSHMORE_E_CONTEXT_CHANGED));
		assert(SMC(RM_SMC_END, process->id) == RM_OK);
		launch();
	}
}

CASE(each_clone_makes_one_thread_on_the_stack_that_it_named)
{
	uint32_t child;

	assert(resume(0) == RM_OK && system_call(CLONE, 0x10000, 0x60000000));
	assert(SMC(RM_SMC_SPAWN, thread) == RM_OK);
	child = core.regs.r[1];
	assert(SMC(RM_SMC_RESUME, child, 9, seen.pc, seen.cpsr, 0x60000000) ==
	       RM_OK);
	assert(core.regs.r[0] == 0 && take(IRQ_VECTOR));
	assert(SMC(RM_SMC_SPAWN, thread) == RM_ENDED);
}

CASE(a_signal_enters_the_apps_handler_and_returns_to_what_it_cut_short)
{
	const uint32_t action[] = { HANDLER, 1U << 26, RESTORER };
	const uint32_t frame = STACK - 1024;

	memcpy(linux_word(DATA_FRAME), action, sizeof(action));
	assert(resume(0) == RM_OK);
	assert(system_call(SIGACTION, 10, DATA) == DATA_ABORT_VECTOR);
	assert(host_core->dfar == DATA);
	assert(SMC(RM_SMC_MAP, 1, DATA, DATA_FRAME | 0x83f) == RM_OK);
	seen.pc = ENTRY;
	assert(resume(0) == RM_OK &&
	       system_call(SIGACTION, 10, DATA) == SVC_VECTOR);

	assert(SMC(RM_SMC_SIGNAL, thread, 0, seen.pc, 10, HANDLER, frame) ==
	       RM_OK);
	seen = (struct mon_regs){
		.sp = frame, .lr = RESTORER, .pc = HANDLER, .cpsr = PSR_USER
	};
	assert(resume(0) == RM_OK && core.regs.r[0] == 10 &&
	       system_call(SIGRETURN, 0, 0));
	seen = (struct mon_regs){ .sp = STACK,
				  .pc = ENTRY + 4,
				  .cpsr = PSR_USER };
	assert(resume(0) == RM_OK && core.regs.r[7] == SIGACTION &&
	       take(IRQ_VECTOR));

	assert(SMC(RM_SMC_SIGNAL, thread, 0, seen.pc, 11, HANDLER, frame) ==
	       RM_ENDED);
}

CASE(the_key_domain_opens_only_at_the_gate)
{
	assert(resume(0) == RM_OK);
	assert(system_call(RM_GATE_SYSCALL, RM_GATE_MAC_REQUEST, 0) ==
	       SVC_VECTOR);
	assert(!is_key_domain_open() && resume(0) == RM_OK);
	core.regs.pc = GATE;
	assert(!system_call(RM_GATE_SYSCALL, RM_GATE_MAC_REQUEST, 0));
	assert(is_key_domain_open() && core.regs.r[8] == SHARE);
	assert(!take(SVC_VECTOR) && core.regs.pc == GATE + RM_GATE_RETURN);
	assert(!is_key_domain_open() && core.regs.r[8] != SHARE);
}

CASE(an_interrupt_in_the_gate_shows_linux_the_thread_before_it)
{
	assert(resume(0) == RM_OK);
	core.regs.pc = GATE;
	assert(!system_call(RM_GATE_SYSCALL, RM_GATE_MAC_REQUEST, 0));
	assert(take(IRQ_VECTOR) == IRQ_VECTOR && !is_key_domain_open());
	assert(seen.pc == GATE && seen.r[8] != SHARE && seen.sp == STACK);
}

static uint32_t serve(struct mon_space *space, uint32_t call, uint32_t r0,
		      uint32_t r1, uint32_t r2)
{
	uint32_t *r = space->threads[0].block->runtime.r;

	memcpy(r, (uint32_t[]){ r0, r1, r2 }, 3 * sizeof(*r));
	mon_serve(space, space->threads, call);
	return r[0];
}

/* It may write all of its private addresses below `end`. */
static struct mon_space *new_shield(uint32_t session, uint32_t end)
{
	struct mon_space *space = mon_new_space(session);

	assert(mon_new_shielded(space, 0, RM_UPCALL_START));
	for (uint32_t at = DATA; at < end;)
		at = serve(space, RM_SHIELD_PROTECT, at, end, RM_SHIELD_WRITE);
	return space;
}

static struct mon_space *new_greedy_shield(uint32_t session)
{
	struct mon_space *space = new_shield(session, RM_SHIELD_RAM_SIZE);

	for (uint32_t at = DATA; mon_touch(space, at, true) == RM_OK;)
		at += HAL_PAGE_SIZE;
	return space;
}

/* Each copy of it would be one more holder, until their count went round. */
CASE(a_page_that_is_moved_ahead_of_a_fork_keeps_its_holders)
{
	struct mon_space *space = new_shield(1, DATA + HAL_PAGE_SIZE);
	uint32_t at = DATA;

	assert(mon_touch(space, at, true) == RM_OK);
	assert(serve(space, RM_SHIELD_FORK, 0, 0, 0) == RM_BUSY);
	for (int n = 0; n < UINT8_MAX + 1; n++, at += MON_CHUNK) {
		serve(space, RM_SHIELD_FORK, 0, 0, 0);
		serve(space, RM_SHIELD_SWAP, at, at + HAL_PAGE_SIZE,
		      at + MON_CHUNK);
	}
	while (serve(space, RM_SHIELD_END_FORK, 0, 0, 0) == RM_BUSY)
		assert(mon_counters.shield_pages >= space->pages);
	assert(mon_counters.shield_pages == space->pages);
}

CASE(one_space_alone_ends_itself_before_the_shields_ram_is_full)
{
	struct mon_space *small = new_shield(1, DATA + HAL_PAGE_SIZE);
	struct mon_space *large = new_greedy_shield(2);

	assert(mon_counters.shield_pages * HAL_PAGE_SIZE == 176U << 20);
	assert(mon_touch(small, DATA, true) == RM_OK);
	mon_make_room(large);
	assert(large->has_ended && !small->has_ended);
}

CASE(an_app_over_its_share_ends_itself_and_not_a_larger_one)
{
	struct mon_space *larger = new_greedy_shield(1);
	struct mon_space *late = new_greedy_shield(2);

	assert(late->pages < larger->pages);
	assert(mon_touch(new_shield(3, DATA + HAL_PAGE_SIZE), DATA, true) ==
	       RM_OK);
	mon_make_room(late);
	assert(late->has_ended && !larger->has_ended);
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[argc - 1], "--lpae")) {
		host_core->id_mmfr0 = 5;
		return hand_over() == RM_DENIED ? 0 : 1;
	}
	for (const struct test_case *each =
		     HAL_REGISTRY_BEGIN(cases, struct test_case);
	     each < HAL_REGISTRY_END(cases, struct test_case); each++) {
		if (strcmp(each->name, argv[argc - 1]) != 0)
			continue;
		assert(hand_over() == RM_OK);
		launch();
		each->run();
		return 0;
	}
	return 2;
}
