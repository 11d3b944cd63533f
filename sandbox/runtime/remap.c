// SPDX-License-Identifier: BSD-2-Clause
/* mremap(address, size, new size, flags, new address) */
#include <linux/mman.h>

#include "access.h"
#include "calls.h"
#include "regions.h"

#define FLAGS (MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP)

static int32_t move_shared(struct rt_region from, struct rt_region to,
			   uint32_t flags)
{
	const bool stays = to.start == from.start;
	int32_t result = rt_host(mremap, from.start, from.end - from.start,
				 to.end - to.start,
				 stays ? 0 : flags | MREMAP_FIXED, to.start);

	if (result >= 0 && (uint32_t)result != to.start)
		rt_lied(__NR_mremap);
	return result;
}

/* `to` is no smaller, and is free unless it starts where `from` does. */
static int32_t move(struct rt_region from, struct rt_region to, uint32_t flags)
{
	const bool stays = to.start == from.start;

	if (from.kind == RT_SHARED) {
		int32_t result = move_shared(from, to, flags);

		if (result < 0)
			return result;
		if (!stays && !(flags & MREMAP_DONTUNMAP))
			rt_set_region((struct rt_region){ from.start, from.end,
							  RT_UNMAPPED, 0 });
		rt_set_region(to);
		return result;
	}
	rt_map_private(to);
	if (!stays) {
		rt_change_pages(RM_SHIELD_SWAP, from.start, from.end, to.start);
		if (!(flags & MREMAP_DONTUNMAP))
			rt_unmap(from.start, from.end);
	}
	return (int32_t)to.start;
}

/* Returns where it goes, or an error. */
static int32_t choose(struct rt_region from, uint32_t size, uint32_t flags,
		      uint32_t wanted)
{
	const bool is_shared = from.kind == RT_SHARED;

	if (flags & MREMAP_FIXED) {
		if (wanted % RT_PAGE || !rt_fits(wanted, size, is_shared) ||
		    (wanted < from.end && from.start < wanted + size))
			return -EINVAL;
		if (rt_is_fixed(wanted, wanted + size))
			return -EACCES;
		rt_unmap(wanted, wanted + size);
		return (int32_t)wanted;
	}
	if (!(flags & MREMAP_DONTUNMAP) &&
	    rt_fits(from.start, size, is_shared) &&
	    (size <= from.end - from.start ||
	     rt_is_free(from.end, from.start + size)))
		return (int32_t)from.start;
	if (!(flags & MREMAP_MAYMOVE))
		return -ENOMEM;
	return (int32_t)rt_place(size, is_shared) ?: -ENOMEM;
}

static int32_t remap_locked(uint32_t start, uint32_t old_size, uint32_t size,
			    uint32_t flags, uint32_t wanted)
{
	const struct rt_region *region = rt_region_at(start);
	struct rt_region from;
	int32_t to;

	if (!region || old_size > region->end - start)
		return -EFAULT;
	/* More of a file would have to be read, and its descriptor may be gone. */
	if (region->kind != RT_ANONYMOUS && region->kind != RT_SHARED &&
	    (region->kind != RT_COPIED || size > old_size))
		return -EINVAL;
	from = (struct rt_region){ start, start + old_size, region->kind,
				   region->rights };
	to = rt_regions_can_change() ? choose(from, size, flags, wanted) :
				       -ENOMEM;
	if (to < 0)
		return to;
	if (size < old_size) {
		rt_unmap(start + size, from.end);
		from.end = start + size;
	}
	return move(from,
		    (struct rt_region){ (uint32_t)to, (uint32_t)to + size,
					from.kind, from.rights },
		    flags);
}

int32_t rt_mremap(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t old_size = RT_PAGE_UP(args[1]),
		       size = RT_PAGE_UP(args[2]);
	const uint32_t flags = args[3];
	int32_t result;

	(void)thread;
	if (args[0] % RT_PAGE || !old_size || !size || flags & ~FLAGS ||
	    (flags && !(flags & MREMAP_MAYMOVE)) ||
	    (flags & MREMAP_DONTUNMAP && size != old_size))
		return -EINVAL;
	rt_lock();
	result = remap_locked(args[0], old_size, size, flags, args[4]);
	rt_unlock();
	return result;
}
