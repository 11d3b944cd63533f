// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on the page tables and the MMU's registers. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../../integrity-monitor/descriptor.h"
#include "../../../integrity-monitor/tables.h"
#include "suite.h"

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
