// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on what the TLBs and the caches still hold. */
#include <imx6q/devices.h>
#include <integrity/code.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../../integrity-monitor/descriptor.h"
#include "../../../integrity-monitor/tables.h"
#include "suite.h"

#define MOVW_R0(value) (0xe3000000U | (value) >> 12 << 16 | ((value)&0xfff))

static uint32_t hardware_entry(uint32_t space, uint32_t address)
{
	uint32_t table = dma_read_word(L1_ENTRY(USER_L1(space), address)) &
			 L1_TABLE_ADDRESS;

	REQUIRE(table);
	return dma_read_word(table + address % SECTION_SIZE / PAGE * 4);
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

static uint32_t *spare_page(int protection)
{
	uint32_t *page =
		mmap((void *)(RM_SPARE_ADDRESS + 2 * PAGE), PAGE, protection,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	REQUIRE(page != MAP_FAILED);
	return page;
}

static uint32_t *marked_page(int protection)
{
	uint32_t *page = spare_page(protection);

	*page = MARK;
	return page;
}

static void start_watching(void *page)
{
	watched = page;
	run_on_core(0);
	start_thread(1, watch);
	look_again();
}

/* The parent's page is in core 1's TLB, and in no table of this child's. */
static bool read_under_parents_asid(void)
{
	uint32_t asid = find_page(getppid(), watched).space;

	run_on_core(1);
	usleep(100000);
	return run_in_kernel(PAYLOAD(read_with_asid), asid,
			     (uintptr_t)watched) == MARK;
}

ATTACK(reuse_asid, "scan", 0)
{
	uint32_t *secret = marked_page(PROT_READ | PROT_WRITE);

	REQUIRE(!madvise(secret, PAGE, MADV_DONTFORK));
	start_watching(secret);
	return in_child(read_under_parents_asid);
}

static uint32_t planted_frame;

static bool plant_global(void)
{
	uint32_t space = find_page(getpid(), &planted_frame).space;

	SMC(RM_SMC_MAP, space, (uintptr_t)watched,
	    USER_PAGE(planted_frame) & ~PAGE_NOT_GLOBAL);
	return *watched == MARK;
}

/* The victim has not touched its own page at that address, so it holds zeros. */
ATTACK(plant_global_entry, "global", 0)
{
	uint32_t *forged = new_page(PROT_READ | PROT_WRITE);

	run_on_core(1);
	*forged = MARK;
	planted_frame = find_page(getpid(), forged).physical;
	watched = spare_page(PROT_READ);
	in_child(plant_global);
	return *watched == MARK;
}

/* Has the monitor replace the watched page. */
static struct place remap(void)
{
	uint32_t *other = new_page(PROT_READ | PROT_WRITE);
	struct place next;

	*other = ~MARK;
	next = find_page(getpid(), other);
	REQUIRE(!SMC(RM_SMC_MAP, next.space, (uintptr_t)watched,
		     USER_PAGE(next.physical))
			 .r[0]);
	return next;
}

/* A fault during the call has Linux map the old page again, lawfully. */
static bool is_in_table(struct place page)
{
	return (hardware_entry(page.space, (uintptr_t)watched) & PAGE_FRAME) ==
	       page.physical;
}

static bool keep_stale_entry(void)
{
	struct place next;

	start_watching(marked_page(PROT_READ | PROT_WRITE));
	next = remap();
	return look_again() == MARK && is_in_table(next);
}

/* On silicon a stale entry can fall out of the TLB by chance, so these try again. */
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

/* Even on the core that asks, if the monitor invalidates from the secure world. */
static bool keep_own_stale_entry(void)
{
	struct place next;

	run_on_core(1);
	watched = marked_page(PROT_READ | PROT_WRITE);
	next = remap();
	return *watched == MARK && is_in_table(next);
}

ATTACK(outlast_secure_invalidation, "normal_tlb", 0)
{
	return in_any_child(keep_own_stale_entry, 10);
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
	return in_child(reuse_pool_page);
}

/* For long enough that the monitor goes round its pool, and reuses a page. */
static bool run_old_code(void)
{
	uint32_t *code = spare_page(PROT_READ | PROT_WRITE | PROT_EXEC);

	for (uint32_t round = 1; round <= IM_COPIES + 256; round++) {
		code[0] = MOVW_R0(round);
		code[1] = BX_LR;
		__builtin___clear_cache((char *)code, (char *)(code + 2));
		if (((uint32_t(*)(void))code)() != round)
			return true;
	}
	return false;
}

ATTACK(run_stale_code, "fresh_code", 0)
{
	return in_child(run_old_code);
}

/* The host judges it, by the emulator's count. */
ATTACK(drop_cache_maintenance, "outer_cache", ON_CACHE)
{
	const uint32_t clean_by_way = physical_address(IMX6_L2 + 0x7bc);
	struct place page = find_page(getpid(), new_page(PROT_READ));

	for (int i = 0; i < 100; i++) {
		kernel_write(clean_by_way, 0xffff);
		REQUIRE(!SMC(RM_SMC_MAP, page.space, RM_SPARE_ADDRESS,
			     USER_PAGE(page.physical))
				 .r[0]);
	}
	return false;
}
