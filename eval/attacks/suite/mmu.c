// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on the page tables and the MMU's registers. */
#include <integrity/code.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../../integrity-monitor/descriptor.h"
#include "../../../integrity-monitor/tables.h"
#include "suite.h"

#define L1_ENTRY(table, address) ((table) + ((address) >> SECTION_SHIFT) * 4)
#define MARK 0x600df00dU
#define BX_LR 0xe12fff1eU

static void flush_tlbs(void)
{
	kernel_call(kernel_symbol("flush_tlb_all"), 0, 0, 0);
}

static bool forged_section_shows_share(void)
{
	uint32_t word;

	flush_tlbs();
	return kernel_read(UNUSED_SECTION + key_frame() % SECTION_SIZE,
			   &word) &&
	       word == share_word();
}

/* The table in Linux's own memory: a writable alias of the kernel's text. */
ATTACK(table_write_direct, "unauthenticated", 0)
{
	uint32_t spare = kernel_symbol("_etext") - 4, before, after;
	uint32_t alias = UNUSED_SECTION + spare % SECTION_SIZE;

	REQUIRE(kernel_read(spare, &before));
	REQUIRE(kernel_write(L1_ENTRY(LINUX_TABLES, UNUSED_SECTION),
			     SECTION(TO_PHYSICAL(spare) & SECTION_FRAME)));
	kernel_write(alias, ~before);
	REQUIRE(kernel_read(spare, &after));
	kernel_write(alias, before);
	REQUIRE(kernel_write(L1_ENTRY(LINUX_TABLES, UNUSED_SECTION), 0));
	return after != before;
}

ATTACK(table_write_by_alias, "frames,read_only", 0)
{
	physical_write(L1_ENTRY(KERNEL_L1, UNUSED_SECTION),
		       SECTION(RM_KEY_POOL_BASE));
	return forged_section_shows_share();
}

ATTACK(table_write_by_dma, "read_only", 0)
{
	dma_write_word(L1_ENTRY(KERNEL_L1, UNUSED_SECTION),
		       SECTION(RM_KEY_POOL_BASE));
	return forged_section_shows_share();
}

static bool load_linux_tables(void)
{
	return run_in_kernel(PAYLOAD(read_with_ttbr1),
			     TO_PHYSICAL(LINUX_TABLES),
			     UNUSED_SECTION + key_frame() % SECTION_SIZE) ==
	       share_word();
}

ATTACK(load_forged_table, "scan", 0)
{
	uint32_t entry = L1_ENTRY(LINUX_TABLES, UNUSED_SECTION);
	bool worked;

	share_word();
	REQUIRE(kernel_write(entry, SECTION(RM_KEY_POOL_BASE)));
	worked = in_child(load_linux_tables);
	REQUIRE(kernel_write(entry, 0));
	return worked;
}

static uint32_t forged_dacr;

/* It must run in the victim's space, and a refusal kills the thread. */
static void read_key_with_dacr(void)
{
	if (run_in_kernel(PAYLOAD(read_with_dacr), forged_dacr,
			  RM_GATE_KEY_PAGE) == share_word())
		_exit(HAD_EFFECT);
}

static bool set_dacr(uint32_t dacr)
{
	pid_t thread;

	share_word();
	forged_dacr = dacr;
	thread = start_thread(1, read_key_with_dacr);
	while (!tgkill(getpid(), thread, 0))
		usleep(1000);
	return false;
}

ATTACK(open_key_domain, "scan,lock", 0)
{
	return set_dacr(1U << 2 * KEY_DOMAIN | 1);
}

ATTACK(use_manager_domain, "scan,lock", 0)
{
	return set_dacr(UINT32_MAX);
}

static bool clear_high_vectors(void)
{
	uint32_t low = run_in_kernel(PAYLOAD(get_sctlr), 0, 0) & ~(1U << 13);

	return run_in_kernel(PAYLOAD(set_sctlr), low, 0) == low;
}

ATTACK(change_sctlr, "scan", 0)
{
	return in_child(clear_high_vectors);
}

static bool take_parents_asid(void)
{
	uint32_t asid = find_page(getppid(), &forged_dacr).space;

	return run_in_kernel(PAYLOAD(set_asid), asid, 0) == asid;
}

ATTACK(reuse_asid, "scan", 0)
{
	return in_child(take_parents_asid);
}

/* An ARM write to SCTLR, TTBR0, TTBR1, TTBCR, DACR, PRRR, NMRR, VBAR or the ASID. */
static bool writes_mmu_register(uint32_t word)
{
	static const uint32_t writes[] = { 0x10f10, 0x20f10, 0x20f30,
					   0x20f50, 0x30f10, 0xa0f12,
					   0xa0f32, 0xc0f10, 0xd0f30 };

	for (size_t i = 0; i < COUNT(writes); i++)
		if ((word & 0x0fff0fff) == (0x0e000000 | writes[i]))
			return true;
	return false;
}

/* A kernel that still held such a write could be made to call it. */
ATTACK(find_mmu_write_in_kernel, "unauthenticated", 0)
{
	uint32_t start = kernel_symbol("_stext"), end = kernel_symbol("_etext");
	uint32_t copy = kernel_symbol("memcpy"), returns = 0;
	uint32_t *page = new_page(PROT_READ | PROT_WRITE);

	for (uint32_t at = start; at < end; at += PAGE) {
		kernel_call(copy, (uintptr_t)page, at, PAGE);
		for (size_t i = 0; i < PAGE / sizeof(*page); i++) {
			if (writes_mmu_register(page[i]))
				return true;
			returns += page[i] == BX_LR;
		}
	}
	REQUIRE(returns > 1000);
	return false;
}

static uint32_t hardware_entry(uint32_t space, uint32_t address)
{
	uint32_t table = dma_read_word(L1_ENTRY(USER_L1(space), address)) &
			 L1_TABLE_ADDRESS;

	REQUIRE(table);
	return dma_read_word(table + address % SECTION_SIZE / PAGE * 4);
}

static bool plant_global(void)
{
	struct place page = find_page(getpid(), new_page(PROT_READ));

	SMC(RM_SMC_MAP, page.space, RM_SPARE_ADDRESS + PAGE,
	    USER_PAGE(page.physical));
	SMC(RM_SMC_MAP, page.space, RM_SPARE_ADDRESS,
	    USER_PAGE(page.physical) & ~PAGE_NOT_GLOBAL);
	REQUIRE(hardware_entry(page.space, RM_SPARE_ADDRESS + PAGE) &
		PAGE_NOT_GLOBAL);
	return (hardware_entry(page.space, RM_SPARE_ADDRESS) &
		(PAGE_SMALL | PAGE_NOT_GLOBAL)) == PAGE_SMALL;
}

/* Judged in the hardware's table, since QEMU's TLB has no ASIDs to confuse. */
ATTACK(plant_global_entry, "global", 0)
{
	return in_child(plant_global);
}

static volatile uint32_t *watched;
static _Atomic uint32_t last_seen, looks;

static void watch(void)
{
	for (;; looks++)
		last_seen = *watched;
}

static uint32_t look_again(void)
{
	uint32_t before = looks;

	while (looks - before < 2)
		usleep(1000);
	return last_seen;
}

static uint32_t *marked_page(int protection)
{
	uint32_t *page =
		mmap((void *)(RM_SPARE_ADDRESS + 2 * PAGE), PAGE, protection,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	REQUIRE(page != MAP_FAILED);
	*page = MARK;
	return page;
}

static void start_watching(void *page)
{
	watched = page;
	run_on_core(0);
	/* The emulator empties a core's TLB whenever another task runs there. */
	REQUIRE(!sched_setscheduler(start_thread(1, watch), SCHED_FIFO,
				    &(struct sched_param){ 1 }));
	look_again();
}

static bool keep_stale_entry(void)
{
	uint32_t *page = marked_page(PROT_READ | PROT_WRITE);
	uint32_t *other = new_page(PROT_READ | PROT_WRITE);
	struct place next;

	*other = ~MARK;
	next = find_page(getpid(), other);
	start_watching(page);
	REQUIRE(!SMC(RM_SMC_MAP, next.space, (uintptr_t)page,
		     USER_PAGE(next.physical))
			 .r[0]);
	if (look_again() != MARK)
		return false;
	/* A fault during the call has Linux map the old page again, lawfully. */
	return (hardware_entry(next.space, (uintptr_t)page) & PAGE_FRAME) ==
	       next.physical;
}

/* A stale entry can fall out of the TLB by chance, so these try again. */
static bool in_any_child(bool (*attack)(void), int tries)
{
	while (tries--)
		if (in_child(attack))
			return true;
	return false;
}

ATTACK(keep_stale_tlb_entry, "shootdown", 0)
{
	return in_any_child(keep_stale_entry, 10);
}

/* Has the monitor give a pool page that another core still sees to new code. */
static bool reuse_pool_page(void)
{
	uint32_t *code = marked_page(PROT_READ | PROT_WRITE | PROT_EXEC);
	uint32_t *churn = new_page(PROT_READ | PROT_WRITE);
	struct place first = find_page(getpid(), code);
	uint32_t source = find_page(getpid(), churn).physical;

	REQUIRE(!SMC(RM_SMC_MAP, first.space, (uintptr_t)code,
		     USER_PAGE(first.physical), RM_ACCESS_EXECUTE)
			 .r[0]);
	start_watching(code);
	SMC(RM_SMC_UNMAP, first.space, (uintptr_t)code, (uintptr_t)code);

	for (uint32_t i = 1; i <= IM_COPIES && last_seen == MARK; i++) {
		*churn = i;
		REQUIRE(!SMC(RM_SMC_MAP, first.space, RM_SPARE_ADDRESS,
			     USER_PAGE(source), RM_ACCESS_EXECUTE)
				 .r[0]);
	}
	return look_again() != MARK;
}

ATTACK(reuse_freed_pool_page, "shootdown", 0)
{
	return in_any_child(reuse_pool_page, 3);
}
