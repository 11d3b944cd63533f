// SPDX-License-Identifier: GPL-2.0
/* After the handover the monitor works the outer cache's controller for Linux. */
#include <asm/outercache.h>
#include <linux/cache.h>
#include <linux/init.h>

#include "guard.h"

#define OUTER_LINE 32UL

static struct outer_cache_fns direct __ro_after_init;

static void maintain(u32 action, unsigned long start, unsigned long end)
{
	for (; start < end; start += RM_CACHE_MAX_SIZE)
		guard_call(RM_SMC_MAINTAIN_CACHE, action, start,
			   min(end - start, (unsigned long)RM_CACHE_MAX_SIZE),
			   0);
}

static void clean_range(unsigned long start, unsigned long end)
{
	if (guard_handed_over)
		maintain(RM_CACHE_CLEAN, start, end);
	else
		direct.clean_range(start, end);
}

static void flush_range(unsigned long start, unsigned long end)
{
	if (guard_handed_over)
		maintain(RM_CACHE_CLEAN_AND_INVALIDATE, start, end);
	else
		direct.flush_range(start, end);
}

/* A line at either end may also hold someone else's data. */
static void invalidate_range(unsigned long start, unsigned long end)
{
	unsigned long first = min(ALIGN(start, OUTER_LINE), end);
	unsigned long last = max(ALIGN_DOWN(end, OUTER_LINE), first);

	if (!guard_handed_over) {
		direct.inv_range(start, end);
		return;
	}
	maintain(RM_CACHE_CLEAN_AND_INVALIDATE, start, first);
	maintain(RM_CACHE_CLEAN_AND_INVALIDATE, last, end);
	maintain(RM_CACHE_INVALIDATE, first, last);
}

static void drain(void)
{
	if (guard_handed_over)
		guard_call(RM_SMC_MAINTAIN_CACHE, RM_CACHE_CLEAN, 0, 0, 0);
	else
		direct.sync();
}

/* The other operations serve only suspend and kexec, which this kernel lacks. */
static int __init redirect_outer_cache(void)
{
	direct = outer_cache;
	if (!direct.sync)
		return 0;

	/* The other cores may call these at once. */
	smp_mb();
	WRITE_ONCE(outer_cache.clean_range, clean_range);
	WRITE_ONCE(outer_cache.flush_range, flush_range);
	WRITE_ONCE(outer_cache.inv_range, invalidate_range);
	WRITE_ONCE(outer_cache.sync, drain);
	return 0;
}
late_initcall(redirect_outer_cache);
