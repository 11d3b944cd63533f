// SPDX-License-Identifier: GPL-2.0
/*
 * User code runs from the monitor's copy of each page. The monitor compares a
 * copy with its source before it reuses it, unless Linux vouches for it. This
 * file tracks when it can: a page flag, which freeing the page clears.
 */
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/page-flags.h>
#include <linux/pagemap.h>

#include "guard.h"

#define PG_copy_is_current PG_arch_2

/* Whether every write to this page will pass one of the hooks below. */
static bool is_watchable(struct page *page)
{
	struct folio *folio = page_folio(page);
	struct address_space *mapping = READ_ONCE(folio->mapping);

	return mapping && !folio_test_anon(folio) &&
	       !mapping_writably_mapped(mapping);
}

u32 guard_map_code_locked(struct mm_struct *mm, unsigned long address,
			  u32 descriptor)
{
	unsigned long pfn = PHYS_PFN(descriptor);
	struct page *page = pfn_valid(pfn) ? pfn_to_page(pfn) : NULL;
	u32 twin = guard_twins[guard_space(mm)];
	u32 access = RM_ACCESS_EXECUTE;
	u32 code;

	/* A store through the twin would not reach the copy. */
	if (twin)
		guard_call(RM_SMC_UNMAP, twin, address, address, 0);

	/* An attested app runs from other copies, which say nothing of this. */
	if (page && !mm->context.session) {
		if (test_bit(PG_copy_is_current, &page->flags))
			access |= RM_ACCESS_UNCHANGED;
		else if (is_watchable(page))
			set_bit(PG_copy_is_current, &page->flags);
	}
	code = guard_call(RM_SMC_MAP, guard_space(mm), address, descriptor,
			  access)
		       .code;
	if (page && code != RM_OK)
		clear_bit(PG_copy_is_current, &page->flags);
	return code;
}

static bool forget_copies(struct page *page, unsigned int count)
{
	bool had_copy = false;

	for (; count--; page++) {
		if (!test_bit(PG_copy_is_current, &page->flags))
			continue;
		clear_bit(PG_copy_is_current, &page->flags);
		had_copy = true;
	}
	return had_copy;
}

void rushmore_pages_writable(unsigned long pfn, unsigned int count)
{
	if (pfn_valid(pfn))
		forget_copies(pfn_to_page(pfn), count);
}

/* Writing to a file that is running is rare, so the remedy can be blunt. */
void rushmore_folio_changed(struct folio *folio)
{
	if (!forget_copies(&folio->page, folio_nr_pages(folio)) ||
	    !folio_mapped(folio))
		return;

	guard(raw_spinlock_irqsave)(&guard_lock);
	guard_unmap_all_locked();
}

/*
 * The next fetch copies the pages again, and that maintains the caches. Doing it
 * here by address would abort on each page, and as a write, even on one that is
 * read-only.
 */
int rushmore_cacheflush(unsigned long start, unsigned long end)
{
	if (fault_in_readable((const char __user *)start, end - start))
		return -EFAULT;
	rushmore_code_changed(current->mm, start, end);
	return 0;
}
