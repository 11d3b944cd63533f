// SPDX-License-Identifier: BSD-2-Clause
/*
 * The runtime places every mapping. A private one is secure pages, and Linux
 * hears nothing of it. For a shared one Linux is told where to put it.
 */
#include <linux/fcntl.h>
#include <linux/mman.h>

#include "access.h"
#include "calls.h"
#include "regions.h"

#define RIGHTS (PROT_READ | PROT_WRITE)
#define RLIMIT_STACK 3

_Static_assert(PROT_READ == RM_SHIELD_READ && PROT_WRITE == RM_SHIELD_WRITE,
	       "the monitor takes them as they are");

uint32_t rt_load_bias;
static uint32_t first_break, current_break, highest_mapping, stack_limit;

void rt_memory_start(uint32_t break_at, uint32_t mappings_below)
{
	first_break = current_break = break_at;
	highest_mapping = mappings_below;
	stack_limit = RT_STACK_SIZE;
}

void rt_change_pages(enum rm_shield_call how, uint32_t start, uint32_t end,
		     uint32_t argument)
{
	while (start < end) {
		uint32_t next = rt_monitor(how, start, end, argument);

		if (how == RM_SHIELD_SWAP)
			argument += next - start;
		start = next;
	}
}

void rt_map_private(struct rt_region region)
{
	rt_set_region(region);
	rt_protect(region.start, region.end, region.rights);
}

void rt_unmap(uint32_t start, uint32_t end)
{
	const struct rt_region *region;

	while ((region = rt_region_from(start)) && region->start < end) {
		const uint32_t from = HAL_MAX(start, region->start);

		start = HAL_MIN(end, region->end);
		if (region->kind == RT_SHARED)
			rt_host(munmap, from, start - from);
		else
			rt_change_pages(RM_SHIELD_UNMAP, from, start, 0);
		rt_set_region(
			(struct rt_region){ from, start, RT_UNMAPPED, 0 });
	}
}

uint32_t rt_place(uint32_t size, bool is_shared)
{
	return is_shared ? rt_find_room(size, RT_SHARED_LOW, RT_SHARED_HIGH) :
			   rt_find_room(size, RT_PRIVATE_LOW, highest_mapping);
}

uint32_t rt_take_memory(uint32_t size)
{
	const uint32_t start =
		rt_regions_can_change() ? rt_place(size, false) : 0;

	if (start)
		rt_map_private((struct rt_region){ start, start + size, RT_LENT,
						   RIGHTS });
	return start;
}

bool rt_fits(uint32_t start, uint32_t size, bool is_shared)
{
	const uint32_t low = is_shared ? RT_SHARED_LOW : RT_PRIVATE_LOW;
	const uint32_t high =
		is_shared ? RT_SHARED_HIGH : RM_SHIELD_PRIVATE_END;

	return start >= low && start <= high && size <= high - start;
}

int32_t rt_brk(struct rt_thread *thread, const uint32_t *args)
{
	uint32_t old_end, new_end = RT_PAGE_UP(args[0]), result;

	(void)thread;
	rt_lock();
	old_end = RT_PAGE_UP(current_break);
	if (args[0] >= first_break && args[0] <= highest_mapping &&
	    rt_regions_can_change() &&
	    (new_end <= old_end || rt_is_free(old_end, new_end + RT_PAGE))) {
		if (new_end > old_end)
			rt_map_private((struct rt_region){
				old_end, new_end, RT_ANONYMOUS, RIGHTS });
		else if (new_end < old_end)
			rt_unmap(new_end, old_end);
		current_break = args[0];
	}
	result = current_break;
	rt_unlock();
	return (int32_t)result;
}

static int32_t choose_address(uint32_t wanted, uint32_t size, uint32_t flags,
			      bool is_shared)
{
	const bool fits = rt_fits(wanted & -RT_PAGE, size, is_shared);

	if (!rt_regions_can_change())
		return -ENOMEM;
	if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE))) {
		wanted &= -RT_PAGE;
		if (fits && rt_is_free(wanted, wanted + size))
			return (int32_t)wanted;
		return (int32_t)rt_place(size, is_shared) ?: -ENOMEM;
	}
	if (wanted % RT_PAGE)
		return -EINVAL;
	if (!fits)
		return -ENOMEM;
	if (flags & MAP_FIXED_NOREPLACE && !rt_is_free(wanted, wanted + size))
		return -EEXIST;
	return rt_is_fixed(wanted, wanted + size) ? -EACCES : (int32_t)wanted;
}

static int32_t map_shared(const uint32_t *args)
{
	const uint32_t size = RT_PAGE_UP(args[1]);
	int32_t result = choose_address(args[0], size, args[3], true);
	const struct rt_region region = { (uint32_t)result,
					  (uint32_t)result + size, RT_SHARED,
					  args[2] & RIGHTS };

	if (result > 0)
		result = rt_host(mmap2, region.start, size, region.rights,
				 (args[3] & ~MAP_FIXED_NOREPLACE) | MAP_FIXED,
				 args[4], args[5]);
	if (result < 0)
		return result;
	if ((uint32_t)result != region.start && RM_DEFENDS(own_addresses))
		rt_lied(__NR_mmap2);
	rt_set_region(region);
	return result;
}

/* What lies past the end of the file stays zero. */
int32_t rt_copy_file(void *source, uint32_t start, uint32_t end,
		     uint64_t offset)
{
	const struct rt_source *file = source;
	const uint32_t bounce = rt_reserve(file->thread, 0);

	for (uint32_t at = start; at < end;) {
		const uint32_t size = HAL_MIN(end - at, RT_MOST_DATA);
		int32_t got =
			rt_host(pread64, file->descriptor, bounce, size, 0,
				(uint32_t)offset, (uint32_t)(offset >> 32));

		if (got > (int32_t)size)
			rt_lied(__NR_pread64);
		if (got <= 0)
			return got == -ESPIPE || got == -EISDIR ? -ENODEV : got;
		if (!rt_move(at, bounce, (uint32_t)got))
			return -EFAULT;
		at += (uint32_t)got;
		offset += (uint32_t)got;
	}
	return 0;
}

int32_t rt_map_copy(const uint32_t *args, rt_filler *fill, void *source)
{
	const uint32_t size = RT_PAGE_UP(args[1]);
	const int32_t start = choose_address(args[0], size, args[3], false);
	struct rt_region region = { (uint32_t)start, (uint32_t)start + size,
				    fill ? RT_COPIED : RT_ANONYMOUS, RIGHTS };
	int32_t error = 0;

	if (start < 0)
		return start;
	rt_unmap(region.start, region.end);
	if (fill) {
		rt_map_private(region);
		error = fill(source, region.start, region.end,
			     (uint64_t)args[5] * RT_PAGE);
	}
	region.rights = args[2] & RIGHTS;
	if (error)
		rt_unmap(region.start, region.end);
	else
		rt_map_private(region);
	return error ?: start;
}

/* Before anything that is mapped already is given up for it. */
static int32_t check_readable(uint32_t descriptor)
{
	int32_t flags = rt_host(fcntl64, descriptor, F_GETFL);

	return flags < 0		       ? flags :
	       (flags & O_ACCMODE) == O_WRONLY ? -EACCES :
						 0;
}

int32_t rt_check_mapping(const uint32_t *args)
{
	const uint32_t type = args[3] & MAP_TYPE;

	if (!args[1] || !type || type > MAP_SHARED_VALIDATE ||
	    args[3] & MAP_HUGETLB)
		return -EINVAL;
	return RT_PAGE_UP(args[1]) ? 0 : -ENOMEM;
}

/* mmap2(address, size, rights, flags, descriptor, first page) */
int32_t rt_mmap(struct rt_thread *thread, const uint32_t *args)
{
	const bool is_shared = (args[3] & MAP_TYPE) != MAP_PRIVATE;
	const bool is_copy = !is_shared && !(args[3] & MAP_ANONYMOUS);
	struct rt_source source = { thread, args[4] };
	int32_t result = rt_check_mapping(args);

	if (result)
		return result;
	/*
	 * Only what the manifest lists is ever code. Only libc's loader gives that
	 * flag, and a library with no code could still steer the app by its tables.
	 */
	if (args[2] & PROT_EXEC ||
	    (is_copy && args[3] & MAP_DENYWRITE && RM_DEFENDS(listed_only)))
		return -EACCES;
	if (is_copy && (result = check_readable(args[4])))
		return result;

	rt_lock();
	result = is_shared ? map_shared(args) :
			     rt_map_copy(args, is_copy ? rt_copy_file : NULL,
					 &source);
	rt_unlock();
	return result;
}

typedef int32_t range_action(struct rt_region part, const uint32_t *args);

/* Acts on each region's part of the range in args[0] and args[1], all mapped. */
static int32_t for_each_part(const uint32_t *args, range_action *act)
{
	uint32_t at = args[0], end = at + RT_PAGE_UP(args[1]);
	int32_t result = 0;

	if (at % RT_PAGE)
		return -EINVAL;
	if (!rt_is_user(at, args[1]))
		return -ENOMEM;
	rt_lock();
	if (!rt_is_mapped(at, end) || !rt_regions_can_change())
		result = -ENOMEM;
	while (at < end && !result) {
		struct rt_region part = *rt_region_at(at);

		part.start = at;
		at = part.end = HAL_MIN(part.end, end);
		result = act(part, args);
	}
	rt_unlock();
	return HAL_MIN(result, 0);
}

int32_t rt_munmap(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t end = args[0] + RT_PAGE_UP(args[1]);
	int32_t result = 0;

	(void)thread;
	if (args[0] % RT_PAGE || !args[1] || !rt_is_user(args[0], args[1]))
		return -EINVAL;
	rt_lock();
	if (rt_is_fixed(args[0], end))
		result = -EACCES;
	else if (!rt_regions_can_change())
		result = -ENOMEM;
	else
		rt_unmap(args[0], end);
	rt_unlock();
	return result;
}

static int32_t protect(struct rt_region part, const uint32_t *args)
{
	int32_t result;

	if (args[2] == (PROT_READ | PROT_EXEC) &&
	    (part.kind == RT_CODE || part.kind == RT_LIBRARY))
		return 0;
	if (args[2] & PROT_EXEC || part.kind == RT_CODE)
		return -EACCES;
	if (part.kind == RT_LENT)
		return 0;
	if (part.kind == RT_LIBRARY)
		part.kind = RT_COPIED;
	part.rights = args[2] & RIGHTS;
	if (part.kind != RT_SHARED) {
		rt_map_private(part);
		return 0;
	}
	result = rt_host(mprotect, part.start, part.end - part.start,
			 part.rights);
	if (!result)
		rt_set_region(part);
	return result;
}

int32_t rt_mprotect(struct rt_thread *thread, const uint32_t *args)
{
	(void)thread;
	if (args[2] & ~(RIGHTS | PROT_EXEC | PROT_GROWSDOWN))
		return -EINVAL;
	return for_each_part(args, protect);
}

static int32_t advise(struct rt_region part, const uint32_t *args)
{
	if (part.kind == RT_SHARED)
		return rt_host(madvise, part.start, part.end - part.start,
			       args[2]);
	switch (args[2]) {
	case MADV_DONTNEED:
	case MADV_FREE:
		/* A copy of a file could not be read again. */
		if (part.kind != RT_ANONYMOUS)
			return part.rights & PROT_WRITE ? -EINVAL : 0;
		rt_change_pages(RM_SHIELD_DISCARD, part.start, part.end, 0);
		return 0;
	case MADV_NORMAL ... MADV_WILLNEED:
	case MADV_DOFORK:
	case MADV_DONTDUMP:
	case MADV_DODUMP:
	case MADV_COLD:
	case MADV_PAGEOUT:
		return 0;
	default:
		return -EINVAL;
	}
}

int32_t rt_madvise(struct rt_thread *thread, const uint32_t *args)
{
	(void)thread;
	return for_each_part(args, advise);
}

/* args[3] is the call. Secure pages are never swapped, and have no file. */
static int32_t pass_if_shared(struct rt_region part, const uint32_t *args)
{
	if (part.kind != RT_SHARED)
		return 0;
	return rt_insist(args[3],
			 RT_ARGS(part.start, part.end - part.start, args[2]));
}

/* mlock(), mlock2(), munlock() and msync() */
int32_t rt_mlock(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const uint32_t before = number == __NR_msync ? 0 : args[0] % RT_PAGE;
	const bool has_flags = number == __NR_msync || number == __NR_mlock2;

	return for_each_part(RT_ARGS(args[0] - before, args[1] + before,
				     has_flags ? args[2] : 0, number),
			     pass_if_shared);
}

static int32_t mark_resident(struct rt_region part, const uint32_t *args)
{
	const uint8_t resident = 1;

	for (uint32_t at = part.start; at < part.end; at += RT_PAGE)
		if (!rt_put(args[2] + (at - args[0]) / RT_PAGE, resident))
			return -EFAULT;
	return 0;
}

int32_t rt_mincore(struct rt_thread *thread, const uint32_t *args)
{
	(void)thread;
	return for_each_part(args, mark_resident);
}

/*
 * ugetrlimit(), setrlimit() and prlimit64(). libc sizes threads' stacks by the
 * stack's limit, so the app reads back its own, and never one of Linux's.
 */
int32_t rt_rlimit(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const bool is_wide = number == __NR_prlimit64;
	const uint32_t new_at = is_wide			 ? args[2] :
				number == __NR_setrlimit ? args[1] :
							   0;
	const uint32_t old_at = is_wide			  ? args[3] :
				number == __NR_ugetrlimit ? args[1] :
							    0;
	const uint64_t old = stack_limit;
	uint64_t wanted = 0;
	int32_t result;

	if (new_at && !rt_read(&wanted, new_at, is_wide ? 8 : 4))
		return -EFAULT;
	result = rt_forward_as_listed(thread, args);
	if (result || args[is_wide] != RLIMIT_STACK || (is_wide && args[0]))
		return result;
	if (new_at)
		stack_limit = (uint32_t)HAL_MIN(wanted, RM_SHIELD_PRIVATE_END);
	return !old_at || rt_write(old_at, &old, is_wide ? 8 : 4) ? 0 : -EFAULT;
}
