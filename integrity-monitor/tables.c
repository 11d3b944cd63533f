// SPDX-License-Identifier: BSD-2-Clause
/*
 * A second-level table is on the free list and all zero, or else it hangs from
 * one entry of one space. Linux never names one, so it can neither share nor
 * reuse one. The lock is held until the TLBs are flushed, so no table or code
 * copy is handed out again while a core could still reach it.
 */
#include "tables.h"

#include <hal/cpu.h>
#include <hal/defence.h>
#include <hal/memory.h>
#include <hal/tlb.h>
#include <integrity/code.h>
#include <string.h>

#include "code_pool.h"
#include "descriptor.h"

#define TABLES 8192
#define ENTRIES 256U
#define GROUP 32U

_Static_assert(L2_POOL + TABLES * L2_SIZE <=
		       RM_TABLE_POOL_BASE + RM_TABLE_POOL_SIZE,
	       "the tables fit their pool");

/* Table 0 is never used, so that 0 can end a list. */
static struct table {
	uint32_t in_use[ENTRIES / GROUP];
	uint16_t next;
	uint16_t section;
} tables[TABLES];

static uint16_t lists[IM_KERNEL + 1];
static uint16_t free_list;
static uint16_t never_used = 1;

static uint32_t table_address(uint32_t table)
{
	return L2_POOL + table * L2_SIZE;
}

static void zero(uint32_t physical, size_t size)
{
	memset(hal_pool(physical), 0, size);
	hal_pool_publish(physical, size);
}

void im_tables_init(void)
{
	zero(RM_TABLE_POOL_BASE, L2_POOL - RM_TABLE_POOL_BASE);
}

void im_tables_write(uint32_t physical, uint32_t descriptor)
{
	*(volatile uint32_t *)hal_pool(physical) = descriptor;
	hal_pool_publish(physical, sizeof(descriptor));
}

uint32_t im_tables_l1_entry(uint32_t space, uint32_t address)
{
	return (space == IM_KERNEL ? KERNEL_L1 : USER_L1(space)) +
	       (address >> SECTION_SHIFT) * sizeof(uint32_t);
}

static uint32_t read_l1(uint32_t space, uint32_t address)
{
	return *(uint32_t *)hal_pool(im_tables_l1_entry(space, address));
}

static uint32_t entry_index(uint32_t address)
{
	return (address >> PAGE_SHIFT) % ENTRIES;
}

static uint32_t l2_entry(uint32_t l1, uint32_t address)
{
	return (l1 & L1_TABLE_ADDRESS) +
	       entry_index(address) * sizeof(uint32_t);
}

uint32_t im_tables_get(uint32_t space, uint32_t address)
{
	uint32_t l1 = read_l1(space, address);

	if ((l1 & L1_TYPE) != L1_TABLE)
		return 0;
	return *(uint32_t *)hal_pool(l2_entry(l1, address));
}

static uint16_t take_table(void)
{
	uint16_t table = free_list;

	if (table) {
		free_list = tables[table].next;
	} else if (never_used < TABLES) {
		table = never_used++;
		zero(table_address(table), L2_SIZE);
	}
	return table;
}

uint32_t im_tables_prepare(uint32_t space, uint32_t address)
{
	uint32_t l1 = read_l1(space, address);
	uint16_t table;

	if ((l1 & L1_TYPE) == L1_SECTION || address >= VECTORS_SECTION)
		return RM_DENIED;
	if (l1)
		return RM_OK;

	table = take_table();
	if (!table)
		return RM_FULL;
	tables[table].section = address >> SECTION_SHIFT;
	tables[table].next = lists[space];
	lists[space] = table;
	im_usage.tables++;
	im_tables_write(im_tables_l1_entry(space, address),
			table_address(table) | L1_TABLE);
	return RM_OK;
}

void im_tables_set(uint32_t space, uint32_t address, uint32_t descriptor)
{
	uint32_t entry = l2_entry(read_l1(space, address), address);
	uint32_t index = entry_index(address);

	tables[(entry - L2_POOL) / L2_SIZE].in_use[index / GROUP] |=
		1U << index % GROUP;
	im_code_mapped(descriptor);
	im_tables_write(entry, descriptor);
}

void im_tables_flush(uint32_t space)
{
	hal_tlb_invalidate(space % RM_SPACES,
			   space == IM_KERNEL ? HAL_TLB_ALL : HAL_TLB_ASID);
}

static void flush_page(uint32_t space, uint32_t address)
{
	uint32_t page = (address & PAGE_FRAME) | space % RM_SPACES;

	if (!RM_DEFENDS(normal_tlb) && RM_IS_SPARE(address))
		hal_write_tlbimvais(page);
	else if (!RM_DEFENDS(shootdown) && RM_IS_SPARE(address))
		hal_tlb_invalidate(0, HAL_TLB_ALL_ON_THIS_CORE);
	else
		hal_tlb_invalidate(page, HAL_TLB_PAGE);
}

/* Publishes the entries of one group from the lowest set bit to the highest. */
static void publish_group(uint32_t physical, uint32_t changed)
{
	uint32_t low = __builtin_ctz(changed);
	uint32_t end = GROUP - __builtin_clz(changed);

	hal_pool_publish(physical + low * sizeof(uint32_t),
			 (end - low) * sizeof(uint32_t));
}

static uint32_t group_address(uint32_t table, uint32_t group)
{
	return table_address(table) + group * GROUP * sizeof(uint32_t);
}

/* Clears entries `low` to `high`. Returns whether there were any. */
static bool clear_entries(uint32_t table, uint32_t low, uint32_t high)
{
	bool any = false;

	for (uint32_t group = low / GROUP; group <= high / GROUP; group++) {
		uint32_t chosen = tables[table].in_use[group];
		volatile uint32_t *entries;

		if (group == low / GROUP)
			chosen &= ~0U << low % GROUP;
		if (group == high / GROUP)
			chosen &= ~0U >> (GROUP - 1 - high % GROUP);
		if (!chosen)
			continue;

		entries = hal_pool(group_address(table, group));
		for (uint32_t left = chosen; left; left &= left - 1) {
			im_code_unmapped(entries[__builtin_ctz(left)]);
			entries[__builtin_ctz(left)] = 0;
		}
		tables[table].in_use[group] &= ~chosen;
		publish_group(group_address(table, group), chosen);
		any = true;
	}
	return any;
}

static void drop_page(uint32_t space, uint32_t address)
{
	uint32_t l1 = read_l1(space, address);
	uint32_t index = entry_index(address);

	if ((l1 & L1_TYPE) == L1_TABLE && address < VECTORS_SECTION &&
	    clear_entries(((l1 & L1_TABLE_ADDRESS) - L2_POOL) / L2_SIZE, index,
			  index))
		flush_page(space, address);
}

/* Takes the empty table that `link` points to off its space. */
static void free_table(uint32_t space, uint16_t *link)
{
	uint16_t table = *link;
	uint32_t address = (uint32_t)tables[table].section << SECTION_SHIFT;

	im_tables_write(im_tables_l1_entry(space, address), 0);
	*link = tables[table].next;
	tables[table].next = free_list;
	free_list = table;
	im_usage.tables--;
}

void im_tables_drop(uint32_t space, uint32_t first, uint32_t last)
{
	bool changed = false;

	if (first >> PAGE_SHIFT == last >> PAGE_SHIFT) {
		drop_page(space, first);
		return;
	}

	for (uint16_t *link = &lists[space]; *link;) {
		uint32_t start = (uint32_t)tables[*link].section
				 << SECTION_SHIFT;
		uint32_t end = start + (SECTION_SIZE - 1);

		if (first <= end && last >= start)
			changed |= clear_entries(
				*link,
				entry_index(first > start ? first : start),
				entry_index(last < end ? last : end));
		if (first <= start && last >= end) {
			free_table(space, link);
			changed = true;
		} else {
			link = &tables[*link].next;
		}
	}
	if (changed)
		im_tables_flush(space);
}

static void protect_group(uint32_t table, uint32_t group)
{
	volatile uint32_t *entries = hal_pool(group_address(table, group));
	uint32_t changed = 0;

	for (uint32_t left = tables[table].in_use[group]; left;
	     left &= left - 1) {
		uint32_t i = __builtin_ctz(left);

		if (!(entries[i] & PAGE_READ_ONLY)) {
			entries[i] |= PAGE_READ_ONLY;
			changed |= 1U << i;
		}
	}
	if (changed)
		publish_group(group_address(table, group), changed);
}

void im_tables_write_protect(uint32_t space)
{
	for (uint16_t table = lists[space]; table; table = tables[table].next)
		for (uint32_t group = 0; group < ENTRIES / GROUP; group++)
			if (tables[table].in_use[group])
				protect_group(table, group);
	im_tables_flush(space);
}
