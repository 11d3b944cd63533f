// SPDX-License-Identifier: BSD-2-Clause
/* The shield's RAM. A free page is zeros, but for the number of the next. */
#include <hal/defence.h>

#include "shield.h"

/* A space maps a page once at most, and one other may hold it. */
static uint8_t holders[MON_PAGES];
static mon_page_t first_free;
/* From here up is whatever the last boot left. */
static uint32_t first_unused = 1;

_Static_assert(RM_SHIELD_SPACES < UINT8_MAX && MON_PAGES <= UINT16_MAX,
	       "the counts fit");

mon_page_t mon_page_take(void)
{
	mon_page_t page = first_free;

	if (page) {
		mon_page_t *next = mon_page_bytes(page);

		first_free = *next;
		*next = 0;
	} else if (first_unused < MON_PAGES) {
		page = first_unused++;
		hal_page_zero(mon_page_bytes(page));
	} else {
		return 0;
	}
	holders[page] = 1;
	mon_counters.shield_pages++;
	return page;
}

void mon_page_hold(mon_page_t page)
{
	holders[page]++;
}

void mon_page_drop(mon_page_t page)
{
	if (!page || --holders[page])
		return;
	if (RM_DEFENDS(shield_wipe))
		hal_page_zero(mon_page_bytes(page));
	*(mon_page_t *)mon_page_bytes(page) = first_free;
	first_free = page;
	mon_counters.shield_pages--;
}

bool mon_page_is_shared(mon_page_t page)
{
	return holders[page] > 1;
}
