// SPDX-License-Identifier: BSD-2-Clause
/*
 * Reads a shielded space's tables as the hardware would, into a TLB that takes
 * every entry at once and forgets none until it is told to. It is empty again
 * after each input, so there is nothing to restore.
 */
#include <string.h>

#include "descriptor_rule.h"
#include "module.h"

#define ENTRIES 256
#define TABLE_OF(l1) ((l1) & ~0x3ffU)
#define FIRMWARE (RM_OPTEE_RAM_BASE >> 20)

static struct tlb {
	uint32_t l1[HAL_USER_SECTIONS];
	/* Those of them that name a table. */
	uint16_t sections[HAL_USER_SECTIONS];
	size_t count;
} tlbs[RM_SHIELD_SPACES];

/* The second level, each table at its own offset in the shield's RAM. */
static uint32_t cached[FUZZ_SHIELD_PAGES * PAGE / sizeof(uint32_t)];

static uint32_t *cached_table(uint32_t l1)
{
	return &cached[(TABLE_OF(l1) - RM_SHIELD_RAM_BASE) / sizeof(uint32_t)];
}

static void forget_pages(unsigned int slot, uint32_t section,
			 const uint32_t *table)
{
	const uint32_t l1 = tlbs[slot].l1[section];
	uint32_t *ours = cached_table(l1);

	if (!memcmp(ours, table, ENTRIES * sizeof(*ours)))
		return;
	for (size_t i = 0; i < ENTRIES; i++) {
		if (ours[i] == table[i])
			continue;
		if (FIELD(ours[i], 1, 0))
			fuzz_drop_page(slot, section << 20 | i << 12, l1,
				       ours[i]);
		ours[i] = 0;
	}
}

/* What the tables still hold comes straight back, so it stays. */
static void invalidate(unsigned int slot)
{
	static const uint32_t empty[ENTRIES];
	struct tlb *tlb = &tlbs[slot];

	for (size_t i = tlb->count; i--;) {
		const uint32_t section = tlb->sections[i],
			       l1 = tlb->l1[section];

		if (l1 == hal_user_tables[slot][section]) {
			forget_pages(slot, section,
				     fuzz_shield_ram(TABLE_OF(l1)));
			continue;
		}
		forget_pages(slot, section, empty);
		fuzz_drop_table(slot, l1);
		tlb->l1[section] = 0;
		tlb->sections[i] = tlb->sections[--tlb->count];
	}
}

void host_user_invalidated(unsigned int slot)
{
	if (slot < RM_SHIELD_SPACES)
		invalidate(slot);
	else
		fuzz_invalidate_instance(slot);
}

static void learn_tables(unsigned int slot)
{
	const uint32_t *table = hal_user_tables[slot];
	struct tlb *tlb = &tlbs[slot];

	tlb->l1[FIRMWARE] = HOST_FIRMWARE_SECTION;
	if (!memcmp(tlb->l1, table, sizeof(tlb->l1)))
		return;
	for (uint32_t section = 0; section < HAL_USER_SECTIONS; section++) {
		const uint32_t stale_table = tlb->l1[section];

		if (stale_table == table[section])
			continue;
		RULE(!stale_table);
		fuzz_add_table(slot, section << 20, table[section]);
		tlb->l1[section] = table[section];
		tlb->sections[tlb->count++] = section;
	}
}

static void learn_pages(unsigned int slot, uint32_t section)
{
	const uint32_t l1 = tlbs[slot].l1[section];
	const uint32_t *table = fuzz_shield_ram(TABLE_OF(l1));
	uint32_t *ours = cached_table(l1);

	if (!memcmp(ours, table, ENTRIES * sizeof(*ours)))
		return;
	for (uint32_t i = 0; i < ENTRIES; i++) {
		const bool stale_page = FIELD(ours[i], 1, 0);

		if (ours[i] == table[i])
			continue;
		RULE(!stale_page);
		ours[i] = table[i];
		if (FIELD(table[i], 1, 0))
			fuzz_add_page(slot, section << 20 | i << 12, l1,
				      table[i]);
	}
}

void fuzz_walk_shield(unsigned int slot)
{
	learn_tables(slot);
	for (size_t i = 0; i < tlbs[slot].count; i++)
		learn_pages(slot, tlbs[slot].sections[i]);
}

uint32_t fuzz_translate(unsigned int slot, uint32_t address)
{
	const uint32_t l1 = address >> 31 ? 0 : tlbs[slot].l1[address >> 20];
	uint32_t entry;

	if (FIELD(l1, 1, 0) != 1)
		return 0;
	entry = cached_table(l1)[FIELD(address, 19, 12)];
	return BIT_OF(entry, 1) ? entry : 0;
}
