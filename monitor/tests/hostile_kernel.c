// SPDX-License-Identifier: BSD-2-Clause
/*
 * A kernel that makes random calls, most of them nearly right, on four cores.
 * After each, the design's rules must hold of the tables as the hardware would
 * read them, and of what its TLBs could still hold.
 */
#include <assert.h>
#include <integrity/mmu.h>
#include <integrity/scan.h>
#include <monitor/smc.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../board/hal/host/machine.h"
#include "../../secret-channel/internal.h"
#include "../process.h"

#define PAGE HAL_PAGE_SIZE
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define PICK(array) ((array)[random() % COUNT(array)])

#define LINUX_L1 0x10004000U
#define TEXT 0x80100000U
#define TEXT_FRAME 0x10100000U
#define FRAME(n) (0x20000000U + (n)*PAGE)
#define FRAME_WITH_MCR FRAME(7)
#define APP 0x10000U
#define APP_PAGES 3
#define GATE (APP + 0x100)
#define SPACES 9

static const uint32_t addresses[] = {
	APP,	    APP + PAGE, APP + 2 * PAGE, 0x31000,	  0xff000,
	0x100000,   0x7efff000, RM_USER_END,	RM_GATE_KEY_PAGE, TEXT,
	0xc0000000, 0xc0020000, 0xffff0000,
};
static const uint32_t frames[] = {
	FRAME(0),
	FRAME(1),
	FRAME(2),
	FRAME(3),
	FRAME_WITH_MCR,
	TEXT_FRAME,
	RM_KEY_POOL_BASE,
	RM_TABLE_POOL_BASE,
	RM_CODE_POOL_BASE,
	RM_OPTEE_RAM_BASE,
	RM_SHARED_POOL_BASE,
	IMX6_SRC,
};

static struct mon_core cores[IMX6_CORES];
static uint32_t tlb[SPACES][COUNT(addresses)];
static uint32_t sessions[3], threads[COUNT(sessions)];
static uint32_t ttbr0[SPACES];
static struct mon_regs seen[COUNT(threads)];
static unsigned long resumes, gate_entries, rewinds, executable_mappings;

static struct {
	struct rm_manifest head;
	uint8_t hashes[APP_PAGES][32], signature[64];
} manifest = { .head = { RM_MANIFEST_MAGIC, RM_MANIFEST_VERSION, .name = "app",
			 .entry = APP, .gate = GATE, .segment_count = 2,
			 .segments = {
				 { APP, 2, RM_SEGMENT_CODE },
				 { APP + 2 * PAGE, 1, RM_SEGMENT_DATA } } } };

static uint32_t *ram(uint32_t physical)
{
	return (uint32_t *)hal_linux_ram(physical);
}

/* Only the clock gates of two devices, among what this kernel aims at. */
uint32_t hal_register_read(uint32_t physical)
{
	return physical;
}

void hal_register_write(uint32_t physical, uint32_t value)
{
	assert(physical == IMX6_CCM + 0x80 && (value ^ physical) < 0x400);
}

void rm_core_release(unsigned int slot)
{
	assert(slot < RM_MAX_CALLERS);
}

void host_tlb_invalidated(int asid, int64_t address)
{
	for (int space = 0; space < SPACES; space++)
		for (size_t i = 0; i < COUNT(addresses); i++)
			if ((address < 0 || address == addresses[i]) &&
			    (asid < 0 || asid == space ||
			     (address >= 0 && !(tlb[space][i] & 0x800))))
				tlb[space][i] = 0;
}

static uint32_t first_level(uint32_t space, uint32_t address)
{
	uint32_t table = address >> 31 ? host_cores[0].ttbr1 & ~0x3fffU :
					 ttbr0[space] & ~0x1fffU;

	return host_normal_view(table)[address >> 20];
}

static uint32_t walk(uint32_t space, uint32_t address)
{
	uint32_t l1 = first_level(space, address);

	if ((l1 & 3) != 1)
		return 0;
	assert(l1 - RM_TABLE_POOL_BASE < RM_TABLE_POOL_SIZE);
	return host_normal_view(l1 & ~0x3ffU)[address >> 12 & 0xff];
}

static struct mon_process *owner_of(uint32_t space)
{
	for (unsigned int slot = 0; slot < CH_SESSIONS; slot++) {
		struct mon_process *process =
			mon_find_process(ch_sessions[slot].id);

		if (process && process->space == space)
			return process;
	}
	return NULL;
}

static void check_executable(uint32_t space, uint32_t address, uint32_t frame)
{
	const uint32_t *code = host_normal_view(frame);

	assert(frame - RM_CODE_POOL_BASE < RM_CODE_POOL_SIZE);
	assert(im_scan_page(code, NULL) < 0);
	if (address < RM_USER_END && owner_of(space)) {
		assert(address - APP < 2 * PAGE);
		assert(code[1] == (address - APP) / PAGE + 1);
	}
	executable_mappings++;
}

static void check_entry(uint32_t space, uint32_t address, uint32_t entry)
{
	uint32_t frame = entry & ~0xfffU;
	bool read_only = entry & 0x200, is_key = address == RM_GATE_KEY_PAGE;

	assert(address >> 31 ? !(entry & 0x820) : (entry & 0x800));
	assert((first_level(space, address) >> 5 & 0xf) == (is_key ? 4 : 0));
	assert(is_key == (frame - RM_KEY_POOL_BASE < RM_KEY_POOL_SIZE));
	assert(frame != RM_TABLE_POOL_BASE && frame != RM_OPTEE_RAM_BASE);
	assert(read_only || frame - FRAME(0) < 8 * PAGE ||
	       frame == RM_SHARED_POOL_BASE);
	if (is_key)
		assert(frame ==
		       IM_KEY_PAGE(owner_of(space)->session->caller.slot));
	if (!(entry & 1))
		check_executable(space, address, frame);
}

static void check_rules(void)
{
	for (uint32_t space = 0; space < SPACES; space++) {
		for (size_t i = 0; i < COUNT(addresses); i++) {
			uint32_t entry = walk(space, addresses[i]);

			assert(!tlb[space][i] || tlb[space][i] == entry);
			assert(space || addresses[i] >> 31 || !entry);
			tlb[space][i] = entry;
			if (entry)
				check_entry(space, addresses[i], entry);
		}
	}
	assert(first_level(0, TEXT) == (TEXT_FRAME | 0x8402));
	for (unsigned int n = 0; n < IMX6_CORES; n++) {
		assert(host_cores[n].dacr == (cores[n].in_gate ? 0x101 : 1));
		assert(!(host_cores[n].sctlr & HAL_SCTLR_V) ==
		       !!cores[n].thread);
		assert(host_cores[n].ttbr0 == ttbr0[host_cores[n].contextidr] ||
		       host_cores[n].contextidr >= SPACES);
	}
}

static struct mon_regs *smc(struct mon_core *core, const uint32_t r[8])
{
	memcpy(core->regs.r, r, 8 * sizeof(*r));
	host_core = &host_cores[core - cores];
	host_in_monitor_mode = true;
	assert(!mon_call(core));
	host_in_monitor_mode = false;
	return &core->regs;
}
#define SMC(core, ...) smc(core, (uint32_t[8]){ __VA_ARGS__ })

static uint32_t mostly(uint32_t value)
{
	return random() % 40 ? value : value ^ 1U << random() % 32;
}

static void launch(struct mon_core *core, size_t n)
{
	uint32_t pages[] = { mostly(FRAME(0)), FRAME(1), FRAME(2) };

	if (SMC(core, RM_SMC_END, sessions[n])->r[0] == RM_BUSY ||
	    ch_launch((struct ch_shared){ &manifest, sizeof(manifest) },
		      (struct ch_shared){ pages, sizeof(pages) }, 0,
		      &sessions[n]))
		return;
	if (SMC(core, RM_SMC_ATTEST, sessions[n], 0x7e000000)->r[0] == RM_OK) {
		assert(!host_icache_is_stale);
		threads[n] = core->regs.r[1];
		seen[n] = (struct mon_regs){ .sp = 0x7e000000,
					     .pc = APP,
					     .cpsr = PSR_USER };
	}
}

static size_t running[IMX6_CORES];

static void resume(struct mon_core *core, size_t n)
{
	struct mon_process *process = mon_find_process(threads[n] >> 8);
	const struct mon_regs *was = &seen[n];

	if ((!process || !mon_is_live(process)) && random() % 4) {
		launch(core, n);
		return;
	}
	/* A thread that is running already is the rare case. */
	if (process && process->threads_running && random() % 50)
		return;
	if (process && random() % 50)
		SMC(core, RM_SMC_SWITCH, process->space);
	SMC(core, RM_SMC_RESUME, threads[n], 0, mostly(was->pc), was->cpsr,
	    mostly(was->sp), mostly(was->lr));
	if (core->thread) {
		assert(core->regs.pc == was->pc ||
		       core->regs.pc == was->pc - 4);
		assert(core->regs.sp == was->sp && core->regs.lr == was->lr);
		assert(owner_of(host_core->contextidr) ==
		       core->thread->process);
		running[core - cores] = n;
		resumes++;
	}
}

static void map(struct mon_core *core, uint32_t space, uint32_t address)
{
	uint32_t frame = address - APP < APP_PAGES * PAGE && random() % 30 ?
				 FRAME((address - APP) / PAGE) :
				 PICK(frames);
	uint32_t bits = (address >> 31 ? 0x1e : 0x83e) | (random() & 0x201);
	uint32_t access = random() % 10 ? 0 : random() % 8;
	bool was_stale = host_icache_is_stale;

	host_icache_is_stale = false;
	if (SMC(core, RM_SMC_MAP, space, address, frame | mostly(bits) % PAGE,
		access)
		    ->r[0] == RM_OK)
		assert(!host_icache_is_stale);
	host_icache_is_stale |= was_stale;
}

static void act_as_kernel(struct mon_core *core)
{
	uint32_t space = random() % SPACES, address = PICK(addresses);
	long choice = random() % 100;

	if (choice < 30)
		map(core, space, address);
	else if (choice < 38)
		SMC(core, RM_SMC_UNMAP, space, address,
		    mostly(PICK(addresses) + PAGE - 1));
	else if (choice < 44)
		SMC(core, RM_SMC_SWITCH, space);
	else if (choice < 46)
		SMC(core, RM_SMC_WRITE_PROTECT, mostly(space));
	else if (choice < 48)
		launch(core, random() % COUNT(threads));
	else if (choice < 50)
		ram(FRAME(3))[random() % 1024] = random() % 4 ? 0 : 0xee020f10;
	else if (choice < 51)
		SMC(core, RM_SMC_WRITE_REGISTER,
		    random() % 2 ? IMX6_SRC : IMX6_CCM + 0x80, random());
	else if (choice < 52)
		SMC(core, RM_SMC_SPAWN + random() % 6,
		    random() % 2 ? PICK(threads) : PICK(sessions), random(),
		    random(), random() % 70, random(), random());
	else
		resume(core, random() % COUNT(threads));
}

static bool holds_secret(const struct mon_regs *regs)
{
	for (unsigned int slot = 0; slot < CH_SESSIONS; slot++)
		for (size_t i = 0; i < COUNT(regs->r); i++)
			if (regs->r[i] &&
			    regs->r[i] ==
				    ch_sessions[slot]
					    .secrets.register_shares[0][0])
				return true;
	return false;
}

/* The attested thread takes a system call, the gate's or not, or an interrupt. */
static void act_as_app(struct mon_core *core)
{
	bool is_svc = random() % 3, was_in_gate = core->in_gate;
	uint32_t mode = is_svc ? PSR_SVC : PSR_IRQ;
	struct hal_banked *banked = &host_cores[core - cores].banked[mode];

	if (!was_in_gate) {
		core->regs.r[0] = random() % 3;
		core->regs.r[7] =
			random() % 2 ? RM_GATE_SYSCALL : random() % 200;
		core->regs.pc = random() % 2 ? GATE + 4 : APP + 8;
	}
	*banked = (struct hal_banked){ core->regs.pc + (is_svc ? 0 : 4),
				       PSR_ATTESTED |
					       (was_in_gate ? 1U << 29 : 0) };
	core->regs.pc = TEXT + (is_svc ? 0x0c : 0x1c);
	core->regs.cpsr = mode | banked->spsr >> 29 << 29;

	host_core = &host_cores[core - cores];
	host_in_monitor_mode = true;
	mon_trap(core);
	host_in_monitor_mode = false;

	gate_entries += core->in_gate;
	assert(core->in_gate ? core->regs.pc == GATE + 8 :
			       !holds_secret(&core->regs));
	assert(!((banked->spsr | core->regs.cpsr) >> 29));
	if (core->thread)
		return;
	rewinds += was_in_gate;
	assert(!was_in_gate || banked->lr == GATE + 4);
	seen[running[core - cores]] = core->regs;
	seen[running[core - cores]].pc = banked->lr - (is_svc ? 0 : 4);
	seen[running[core - cores]].cpsr = banked->spsr;
}

static void sign_app(void)
{
	uint8_t seed[32] = { 0 }, public_key[32], key[64], digest[32];

	for (uint32_t n = 0; n < APP_PAGES; n++) {
		ram(FRAME(n))[1] = n + 1;
		hal_sha256(manifest.hashes[n], ram(FRAME(n)), PAGE);
	}
	hal_sha256(digest, &manifest,
		   sizeof(manifest) - sizeof(manifest.signature));
	crypto_sign_seed_keypair(public_key, key, seed);
	crypto_sign_detached(manifest.signature, NULL, digest, sizeof(digest),
			     key);
	ram(FRAME_WITH_MCR)[100] = 0xee030f10;
}

static void boot(void)
{
	ram(LINUX_L1)[TEXT >> 20] = TEXT_FRAME | 0x8402;
	for (int vector = 0; vector < 8; vector++)
		ram(TEXT_FRAME)[vector] = 0xe1600070;
	host_cores[0].sctlr = 0x10c5387d;
	host_cores[0].prrr = 0xff0a81a8;
	host_cores[0].nmrr = 0x40e040e0;
	host_cores[0].ttbr1 = LINUX_L1;

	assert(SMC(cores, RM_SMC_SWITCH, 1)->r[0] == RM_OUT_OF_TURN);
	assert(SMC(cores, RM_SMC_SEAL, TEXT, TEXT + (1 << 20), TEXT, 3)->r[0] ==
	       RM_OUT_OF_TURN);
	assert(SMC(cores, RM_SMC_SEAL, TEXT, TEXT + (1 << 20), TEXT, 1)->r[0] ==
	       RM_OK);
	for (uint32_t space = SPACES; space--;) {
		SMC(cores, RM_SMC_SWITCH, space);
		ttbr0[space] = host_cores[0].ttbr0;
	}
	/* One thread cannot bring four cores to the seal, so they copy the first. */
	for (unsigned int n = 1; n < IMX6_CORES; n++) {
		host_cores[n] = host_cores[0];
		host_cores[n].mpidr = n;
	}
}

static void end_everything(void)
{
	for (struct mon_core *core = cores; core < cores + IMX6_CORES; core++)
		while (core->thread)
			act_as_app(core);
	for (unsigned int slot = 0; slot < CH_SESSIONS; slot++)
		SMC(cores, RM_SMC_END, ch_sessions[slot].id);
	ch_reap();
	for (uint32_t space = 1; space < RM_SPACES; space++)
		SMC(cores, RM_SMC_UNMAP, space, 0, RM_USER_END - 1);
	SMC(cores, RM_SMC_UNMAP, 0, RM_KERNEL_START, UINT32_MAX);
	assert(!ch_counters.sessions && !im_usage.tables &&
	       !im_usage.copies_mapped);
	assert(sodium_is_zero((const void *)host_normal_view(RM_KEY_POOL_BASE),
			      IM_KEY_PAGES * PAGE));
}

int main(int argc, char **argv)
{
	assert(argc == 3);
	srandom(strtoul(argv[1], NULL, 10));
	host_machine_init();
	sign_app();
	boot();
	for (long step = strtol(argv[2], NULL, 10); step; step--) {
		struct mon_core *core = &PICK(cores);

		if (core->thread)
			act_as_app(core);
		else
			act_as_kernel(core);
		check_rules();
	}
	end_everything();
	printf("%lu %lu %lu %lu %u\n", resumes, gate_entries, rewinds,
	       executable_mappings, ch_counters.attestations_lost);
	return 0;
}
