// SPDX-License-Identifier: BSD-2-Clause
/* The pages that the app counts on. After a failure it counts on fewer. */
#include <linux/mman.h>

#include "harness.h"

#define STAMP 0x600d0000
#define FIXED (MAP_FIXED | MAP_FIXED_NOREPLACE)

static bool is_live[PAGES];
static uint32_t stack_start, stack_end, current_break;
static uint32_t recent[4], recent_count;

static bool overlaps(uint32_t at, uint64_t size, uint32_t start, uint32_t end)
{
	return at < end && at + size > start;
}

static bool is_own(uint32_t at, uint64_t size)
{
	return overlaps(at, size, APP_DATA, APP_END) ||
	       overlaps(at, size, stack_start, stack_end);
}

static void set_live(uint32_t start, uint64_t size, bool value)
{
	const uint64_t end = HAL_MIN(PAGE_UP(start + size) / PAGE, PAGES);

	if (start / PAGE < end)
		memset(is_live + start / PAGE, value, end - start / PAGE);
}

static bool is_in_range(uint32_t start, uint64_t size, bool is_shared)
{
	return is_shared ? start >= BOUNCE_END && start + size <= WINDOW(0) :
			   start >= RM_SHIELD_PRIVATE_START &&
				   start + size <= RM_SHIELD_PRIVATE_END;
}

bool mappings_are_free(uint32_t start, uint64_t size)
{
	return !is_own(start, size) &&
	       !overlaps(start, size, APP_CODE, APP_CODE_END) &&
	       !memchr(is_live + start / PAGE, true,
		       PAGE_UP(start % PAGE + size) / PAGE);
}

void mappings_begin(uint32_t sp)
{
	stack_start = stack_end = sp & -PAGE;
	while (memory_rights(stack_start - PAGE))
		stack_start -= PAGE;
	while (memory_rights(stack_end))
		stack_end += PAGE;
	RULE(stack_start > APP_END && stack_end <= RM_SHIELD_PRIVATE_END);
}

static uint32_t any_address(void)
{
	if (!ONE_IN(4))
		return recent[fuzz_byte(step) % (recent_count ?: 1) % 4] +
		       ANY_OF(0, 0, 0, 0, PAGE, 2 * PAGE, -PAGE, 4 * PAGE);
	return ANY_OF(0, APP_CODE, APP_CODE_END, PAGE_UP(current_break),
		      PAGE_UP(current_break) + 2 * PAGE, stack_start - PAGE,
		      RM_SHIELD_PRIVATE_END - PAGE, RM_SHIELD_BOUNCE(0),
		      BOUNCE_END, BOUNCE_END - PAGE, RM_SHIELD_RUNTIME_DATA,
		      fuzz_number(step));
}

static uint32_t any_size(void)
{
	return ONE_IN(16) ? fuzz_number(step) :
			    ANY_OF(1, PAGE, PAGE, 2 * PAGE, 3 * PAGE + 1);
}

static uint32_t any_rights(void)
{
	return ANY_OF(3, 3, 3, 3, 3, 1, 1, 0, 2, 5, 7, 16);
}

bool mappings_before(struct call *call)
{
	uint32_t *args = call->args;

	if (call->form.args[0].kind != 'p')
		return true;
	for (unsigned int i = 0; i < 6; i++)
		if (call->form.args[i].kind == 'p')
			args[i] = any_address();
		else if (call->form.args[i].kind == 'z')
			args[i] = any_size();

	switch (call->form.number) {
	case __NR_brk:
		if (!current_break || !ONE_IN(4))
			args[0] = current_break ?
					  current_break + ANY_OF(8, PAGE, -PAGE,
								 5 * PAGE) :
					  0;
		return true;
	case __NR_mmap2:
		args[2] = any_rights();
		args[3] =
			ANY_OF(0x22, 0x22, 0x22, 0x02, 0x02, 0x01, 0x21, 0x0f);
		args[3] |= ANY_OF(0, 0, 0, MAP_FIXED, MAP_FIXED_NOREPLACE);
		if (!(args[3] & MAP_FIXED))
			return true;
		ranges_add(&call->outputs, args[0], PAGE_UP(args[1]));
		break;
	case __NR_mremap:
		args[3] = ANY_OF(0, 1, 1, 1, 3, 3, 5, 7, 2);
		if (!(args[3] & MREMAP_FIXED))
			args[4] = MARKER_WORD;
		else if (is_own(args[4], PAGE_UP(args[2])))
			return false;
		call->before[0] = args[0] < RM_USER_END ? peek(args[0]) : 0;
		break;
	case __NR_mprotect:
		args[2] = any_rights();
		break;
	case __NR_madvise:
		args[2] = ANY_OF(MADV_DONTNEED, MADV_FREE, MADV_WILLNEED, 99);
		break;
	case __NR_mincore:
		args[2] = arguments_place(call, PAGE_UP(args[1]) / PAGE, OUT);
		return args[1] < 1 << 24;
	}
	return !is_own(args[0], PAGE_UP(args[1]));
}

static void take(uint32_t start, uint64_t size, bool is_shared)
{
	RULE(start % PAGE == 0 && is_in_range(start, size, is_shared));
	RULE(mappings_are_free(start, size));
	set_live(start, size, true);
}

/* It is stamped, so that a page that comes back unwiped shows. */
static void check_new_page(uint32_t at, uint32_t rights, bool is_anonymous)
{
	RULE(memory_rights(at) == (rights & PROT_WRITE ? 3 : rights & 1));
	RULE(!is_anonymous || !peek(at));
	poke(at, STAMP + step_number);
}

static void after_brk(uint32_t result)
{
	const uint32_t was = PAGE_UP(current_break ?: result);
	const uint32_t end = PAGE_UP(result);

	RULE(result >= APP_END && result < stack_start);
	if (end > was) {
		take(was, end - was, false);
		check_new_page(was, PROT_WRITE, true);
	} else {
		set_live(end, was - end, false);
	}
	current_break = result;
}

static void after_mmap(const uint32_t *args, int32_t result)
{
	const bool is_shared = (args[3] & MAP_TYPE) != MAP_PRIVATE;
	const uint64_t size = PAGE_UP(args[1]);

	if (args[3] & MAP_FIXED)
		set_live(args[0], size, false);
	if (result < 0)
		return;
	RULE(!(args[3] & FIXED) || (uint32_t)result == args[0]);
	RULE(!(args[2] & PROT_EXEC));
	take(result, size, is_shared);
	if (!is_shared)
		check_new_page(result, args[2], args[3] & MAP_ANONYMOUS);
	recent[recent_count++ % 4] = result;
}

static void after_mremap(const struct call *call)
{
	const uint32_t *args = call->args, to = call->result;
	const bool is_shared = args[0] >= RM_SHIELD_SHARED_START;

	if (args[3] & MREMAP_FIXED)
		set_live(args[4], PAGE_UP(args[2]), false);
	if (!(args[3] & MREMAP_DONTUNMAP) &&
	    (call->result >= 0 || args[2] < args[1]))
		set_live(args[0], PAGE_UP(args[1]), false);
	if (call->result < 0)
		return;
	RULE(args[3] & MREMAP_FIXED ? to == args[4] : args[3] || to == args[0]);
	take(to, PAGE_UP(args[2]), is_shared);
	RULE(is_shared || call->has_waited || peek(to) == call->before[0]);
	recent[recent_count++ % 4] = to;
}

void mappings_after(const struct call *call)
{
	const uint32_t *args = call->args;

	if (call->form.number == __NR_brk) {
		after_brk(call->result);
	} else if (call->form.number == __NR_mmap2) {
		after_mmap(args, call->result);
	} else if (call->form.number == __NR_mremap) {
		after_mremap(call);
	} else if (call->form.number == __NR_munmap && !call->result) {
		RULE(args[0] >= RM_SHIELD_PRIVATE_END ||
		     !memory_rights(args[0]));
		set_live(args[0], args[1], false);
	}
}
