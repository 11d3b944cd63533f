// SPDX-License-Identifier: BSD-2-Clause
/*
 * The shield's RAM. A free page is zeros, but for the number of the next.
 *
 * A page of a listed file is known by its hash, and is never written. When nobody
 * holds it, it counts as free, but is kept until no other page is.
 */
#include <hal/defence.h>
#include <string.h>

#include "shield.h"

#define BUCKETS 0x4000

static struct page {
	uint32_t holders;
	bool is_known;
	mon_page_t next_in_bucket;
	/* The known pages that nobody holds are a ring through page 0. */
	mon_page_t older, newer;
	uint32_t hash[8];
} pages[MON_PAGES];

static mon_page_t buckets[BUCKETS], first_free;
/* From here up is whatever the last boot left. */
static uint32_t first_unused = 1;

_Static_assert(MON_PAGES <= UINT16_MAX, "the numbers fit");

/* The link that names the page with this hash, or else the bucket's last. */
static mon_page_t *link_to(const uint32_t hash[8])
{
	mon_page_t *link = &buckets[hash[0] % BUCKETS];

	while (*link && memcmp(pages[*link].hash, hash, sizeof(pages->hash)))
		link = &pages[*link].next_in_bucket;
	return link;
}

mon_page_t mon_page_find(const uint32_t hash[8])
{
	return *link_to(hash);
}

void mon_page_name(mon_page_t page, const uint32_t hash[8])
{
	mon_page_t *link = link_to(hash);

	if (*link)
		return;
	memcpy(pages[page].hash, hash, sizeof(pages->hash));
	pages[page].is_known = true;
	*link = page;
}

void mon_page_hold(mon_page_t page)
{
	struct page *held = &pages[page];

	if (held->holders++)
		return;
	mon_counters.shield_pages++;
	if (held->is_known) {
		pages[held->older].newer = held->newer;
		pages[held->newer].older = held->older;
	}
}

mon_page_t mon_page_take(void)
{
	mon_page_t page = first_free;

	if (page) {
		mon_page_t *next = mon_page_bytes(page);

		first_free = *next;
		*next = 0;
	} else {
		page = first_unused < MON_PAGES ? first_unused++ :
						  pages[0].newer;
		if (!page)
			return 0;
		hal_page_zero(mon_page_bytes(page));
	}
	mon_page_hold(page);
	if (pages[page].is_known) {
		*link_to(pages[page].hash) = pages[page].next_in_bucket;
		pages[page] = (struct page){ .holders = 1 };
	}
	return page;
}

mon_page_t mon_page_of_code(const void *code)
{
	const mon_page_t page = mon_page_take();

	if (page) {
		hal_page_copy(mon_page_bytes(page), code);
		hal_page_publish_code(mon_page_bytes(page));
	}
	return page;
}

void mon_page_drop(mon_page_t page)
{
	if (!page || --pages[page].holders)
		return;
	mon_counters.shield_pages--;
	if (pages[page].is_known) {
		pages[page].older = pages[0].older;
		pages[page].newer = 0;
		pages[pages[0].older].newer = page;
		pages[0].older = page;
		return;
	}
	if (RM_DEFENDS(shield_wipe))
		hal_page_zero(mon_page_bytes(page));
	*(mon_page_t *)mon_page_bytes(page) = first_free;
	first_free = page;
}

bool mon_page_is_shared(mon_page_t page)
{
	return pages[page].holders > 1 || pages[page].is_known;
}
