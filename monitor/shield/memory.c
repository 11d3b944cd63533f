// SPDX-License-Identifier: BSD-2-Clause
/*
 * A shielded space's page tables. They are its only record of memory: an entry
 * that maps nothing still holds its rights, and gets zeros when it is first used.
 * A page that others hold too is read-only, and is copied at the first write.
 */
#include <hal/cpu.h>
#include <hal/defence.h>
#include <hal/util.h>
#include <integrity/mmu.h>
#include <string.h>

#include "shield.h"

#define NO_EXECUTE (1U << 0)
#define PRESENT (1U << 1)
#define READABLE (1U << 5)
/* The MMU leaves these two to us. */
#define WRITABLE (1U << 7)
#define FIXED (1U << 8)
#define READ_ONLY (1U << 9)
#define RIGHTS (READABLE | WRITABLE)
/* Present, accessed, shareable and not global. */
#define MAPPED (PRESENT | 1U << 4 | 1U << 10 | 1U << 11)
#define LINUX_CACHED (1U << 3)

#define L1_TABLE 1U
#define L1_NON_SECURE (1U << 3)
#define L1_KEY_DOMAIN (HAL_USER_KEY_DOMAIN << 5)
#define SECTION 0x100000U
#define TABLE_SIZE 1024U

/* What one call may wipe, so that Linux keeps its interrupts. */
#define PAGES_AT_ONCE 64
/* What is past this is for small apps, and for new ones. */
#define PLENTY (MON_PAGES - (16U << 20) / HAL_PAGE_SIZE)

static mon_page_t page_of(uint32_t entry)
{
	return (entry - RM_SHIELD_RAM_BASE) / HAL_PAGE_SIZE;
}

static uint32_t frame_of(mon_page_t page)
{
	return RM_SHIELD_RAM_BASE + page * HAL_PAGE_SIZE;
}

static bool is_fixed(uint32_t entry)
{
	return entry & FIXED;
}

static uint32_t rights_of(uint32_t wanted)
{
	return wanted & RM_SHIELD_WRITE ? RIGHTS :
	       wanted & RM_SHIELD_READ	? READABLE :
					  0;
}

static uint32_t data_entry(mon_page_t page, uint32_t rights)
{
	bool may_write = (rights & WRITABLE) && !mon_page_is_shared(page);

	return frame_of(page) | MAPPED | HAL_USER_CACHED | NO_EXECUTE | rights |
	       (may_write ? 0 : READ_ONLY);
}

bool mon_is_private(uint32_t address)
{
	return (address >= RM_SHIELD_PRIVATE_START &&
		address < RM_SHIELD_PRIVATE_END) ||
	       (address >= RM_SHIELD_RUNTIME && address < RM_GATE_KEY_PAGE);
}

/* The walks of other cores see its zeros before they see it. */
static mon_page_t take_page(struct mon_space *space)
{
	mon_page_t page =
		mon_counters.shield_pages < PLENTY || mon_is_small(space) ?
			mon_page_take() :
			0;

	space->pages += page != 0;
	hal_dsb();
	return page;
}

static uint32_t *sections_of(const struct mon_space *space, uint32_t address)
{
	return &hal_user_tables[space->slot]
			       [address / MON_CHUNK * (MON_CHUNK / SECTION)];
}

/* For a private or a shared address, or the key page's. */
static uint32_t *find_entry(struct mon_space *space, uint32_t address,
			    bool make)
{
	uint32_t *sections = sections_of(space, address);

	if (!sections[0]) {
		mon_page_t tables = make ? take_page(space) : 0;
		/* An instance shares nothing with Linux, and has its device there. */
		uint32_t kind = mon_is_shared(address) &&
						space->slot < RM_SHIELD_SPACES ?
					L1_NON_SECURE :
				address >= RM_GATE_KEY_PAGE ? L1_KEY_DOMAIN :
							      0;

		if (!tables)
			return NULL;
		for (unsigned int i = 0; i < MON_CHUNK / SECTION; i++)
			sections[i] = (frame_of(tables) + i * TABLE_SIZE) |
				      L1_TABLE | kind;
	}
	return (uint32_t *)mon_page_bytes(page_of(sections[0])) +
	       address % MON_CHUNK / HAL_PAGE_SIZE;
}

void *mon_bytes_at(struct mon_space *space, uint32_t address, uint32_t right)
{
	const uint32_t *entry =
		space && !space->has_ended && address < RM_SHIELD_PRIVATE_END ?
			find_entry(space, address, false) :
			NULL;

	if (!entry || ~*entry & (PRESENT | READABLE) ||
	    (right == RM_SHIELD_WRITE && *entry & READ_ONLY) ||
	    (right == MON_FIXED && !is_fixed(*entry)))
		return NULL;
	return (uint8_t *)mon_page_bytes(page_of(*entry)) +
	       address % HAL_PAGE_SIZE;
}

void *mon_private_bytes(uint32_t shield, uint32_t address, uint32_t right)
{
	return mon_bytes_at(mon_find_space(shield), address, right);
}

void mon_replace_page(struct mon_space *space, uint32_t address,
		      mon_page_t page, bool is_code)
{
	uint32_t *entry = find_entry(space, address, false), old = *entry;

	mon_page_hold(page);
	*entry = 0;
	hal_user_invalidate(space->slot);
	mon_page_drop(page_of(old));
	*entry = is_code ? data_entry(page, READABLE) & ~NO_EXECUTE :
			   data_entry(page, old & RIGHTS);
	hal_dsb();
}

bool mon_map_page(struct mon_space *space, uint32_t address, mon_page_t page,
		  uint32_t rights)
{
	uint32_t *entry = find_entry(space, address, true);

	if (!entry)
		return false;
	*entry = (data_entry(page, rights_of(rights)) &
		  ~(rights & MON_EXECUTE ? NO_EXECUTE : 0)) |
		 (rights & MON_FIXED ? FIXED : 0);
	space->pages += !is_fixed(*entry);
	mon_page_hold(page);
	hal_dsb();
	return true;
}

bool mon_map_registers(struct mon_space *space, uint32_t address,
		       uint32_t frame)
{
	uint32_t *entry =
		space->has_ended ? NULL : find_entry(space, address, true);

	if (entry)
		*entry = frame | MAPPED | NO_EXECUTE | READABLE;
	hal_dsb();
	return entry;
}

uint32_t mon_touch(struct mon_space *space, uint32_t address, bool is_write)
{
	uint32_t *entry = mon_is_private(address) ?
				  find_entry(space, address, false) :
				  NULL;
	uint32_t old = entry ? *entry : 0;
	mon_page_t page = old & PRESENT ? page_of(old) : 0;

	if (!(old & (is_write ? WRITABLE : READABLE)))
		return RM_DENIED;
	if (!page || (is_write && mon_page_is_shared(page) && old & READ_ONLY))
		page = take_page(space);
	if (!page)
		return RM_FULL;
	if ((old & PRESENT) && page != page_of(old)) {
		hal_page_copy(mon_page_bytes(page),
			      mon_page_bytes(page_of(old)));
		*entry = 0;
		hal_user_invalidate(space->slot);
		mon_page_drop(page_of(old));
		space->pages--;
	} else if ((old & PRESENT) && !(is_write && old & READ_ONLY)) {
		return RM_OK; /* Another thread has been here. */
	}
	*entry = data_entry(page, old & RIGHTS);
	if (old & PRESENT)
		hal_user_invalidate(space->slot);
	hal_dsb();
	return RM_OK;
}

/* Leaves the bits of `kept` in each entry. No page is freed while a TLB has it. */
static uint32_t release(struct mon_space *space, uint32_t start, uint32_t end,
			uint32_t kept)
{
	uint32_t *entry = find_entry(space, start, false);
	mon_page_t freed[PAGES_AT_ONCE];
	unsigned int count = 0;
	uint32_t were = 0;

	if (!entry)
		return end;
	for (; start < end && count < PAGES_AT_ONCE;
	     start += HAL_PAGE_SIZE, entry++) {
		if (!*entry || (is_fixed(*entry) && !space->has_ended))
			continue;
		if ((*entry & PRESENT) && !mon_is_shared(start)) {
			freed[count++] = page_of(*entry);
			space->pages -= !is_fixed(*entry);
		}
		were |= *entry;
		*entry &= kept;
	}
	if (were & PRESENT)
		hal_user_invalidate(space->slot);
	while (count)
		mon_page_drop(freed[--count]);
	return start;
}

static uint32_t protect(struct mon_space *space, uint32_t start, uint32_t end,
			uint32_t rights)
{
	uint32_t *entry = find_entry(space, start, rights);
	uint32_t were = 0;

	if (!entry)
		return rights ? start : end;
	for (; start < end; start += HAL_PAGE_SIZE, entry++) {
		were |= *entry;
		if (!(*entry & PRESENT))
			*entry = rights;
		else if (!is_fixed(*entry))
			*entry = data_entry(page_of(*entry), rights);
	}
	if (were & PRESENT)
		hal_user_invalidate(space->slot);
	return end;
}

static uint32_t swap(struct mon_space *space, uint32_t start, uint32_t end,
		     uint32_t other)
{
	uint32_t *ours = find_entry(space, start, true);
	uint32_t *theirs = find_entry(space, other, true);

	if (!ours || !theirs)
		return start;
	end = HAL_MIN(end, start + (MON_CHUNK_END(other) - other));
	for (; start < end; start += HAL_PAGE_SIZE, ours++, theirs++) {
		uint32_t entry = *ours;

		if (is_fixed(entry) || is_fixed(*theirs))
			continue;
		*ours = *theirs;
		*theirs = entry;
	}
	hal_user_invalidate(space->slot);
	return end;
}

uint32_t mon_change(struct mon_space *space, enum rm_shield_call how,
		    uint32_t start, uint32_t end, uint32_t argument)
{
	end = HAL_MIN(end, MON_CHUNK_END(start));
	if (how == RM_SHIELD_PROTECT)
		return protect(space, start, end, rights_of(argument));
	if (how == RM_SHIELD_SWAP)
		return swap(space, start, end, argument);
	return release(space, start, end,
		       how == RM_SHIELD_DISCARD ? RIGHTS : 0);
}

bool mon_copy_chunk(struct mon_space *to, struct mon_space *from,
		    uint32_t start)
{
	uint32_t *source = find_entry(from, start, false);
	uint32_t *copy = source ? find_entry(to, start, true) : NULL;

	if (!copy)
		return !source;
	for (unsigned int i = 0; i < MON_CHUNK / HAL_PAGE_SIZE; i++) {
		if (source[i] & PRESENT) {
			source[i] |= READ_ONLY;
			mon_page_hold(page_of(source[i]));
			to->pages += !is_fixed(source[i]);
		}
		copy[i] = source[i];
	}
	hal_user_invalidate(from->slot);
	return true;
}

bool mon_lend_chunk(struct mon_space *to, struct mon_space *from,
		    uint32_t start)
{
	if (to->has_ended || from->has_ended || !find_entry(from, start, true))
		return false;
	memcpy(sections_of(to, start), sections_of(from, start),
	       MON_CHUNK / SECTION * sizeof(uint32_t));
	mon_page_hold(page_of(*sections_of(to, start)));
	to->pages++;
	hal_dsb();
	return true;
}

uint32_t mon_wipe_from(struct mon_space *space, uint32_t start)
{
	uint32_t *sections = sections_of(space, start);
	uint32_t tables = sections[0], end = MON_CHUNK_END(start);

	/* What lies between the private and the shared pages is the firmware's. */
	if (!tables || start - RM_SHIELD_PRIVATE_END <
			       RM_SHIELD_SHARED_START - RM_SHIELD_PRIVATE_END)
		return end;
	if (!mon_page_is_shared(page_of(tables)) &&
	    (start = release(space, start, end, 0)) < end)
		return start;
	for (unsigned int i = 0; i < MON_CHUNK / SECTION; i++)
		sections[i] = 0;
	hal_user_invalidate(space->slot);
	mon_page_drop(page_of(tables));
	space->pages--;
	return end;
}

#ifdef CFG_RM_GUARD
uint32_t mon_shield_share(struct mon_core *core)
{
	struct mon_space *space = mon_find_space(core->regs.r[1]);
	uint32_t address = core->regs.r[2], theirs = core->regs.r[3];
	uint32_t frame = theirs & -HAL_PAGE_SIZE, *entry, old;

	if (!space || space->has_ended || !mon_is_shared(address))
		return RM_INVALID;
	if (!im_is_writable_memory(frame) && RM_DEFENDS(shield_frames))
		return RM_DENIED;
	entry = find_entry(space, address, true);
	if (!entry) {
		mon_make_room(space);
		return RM_FULL;
	}
	old = *entry;
	*entry = frame | MAPPED | NO_EXECUTE | READABLE | (theirs & READ_ONLY) |
		 (theirs & LINUX_CACHED ? HAL_USER_CACHED : HAL_USER_UNCACHED);
	if (old)
		hal_user_invalidate(space->slot);
	hal_dsb();
	return RM_OK;
}

uint32_t mon_shield_unshare(struct mon_core *core)
{
	uint32_t *r = core->regs.r;
	struct mon_space *space = mon_find_space(r[1]);

	if (!space || !mon_is_shared(r[2]) || r[2] % HAL_PAGE_SIZE)
		return RM_INVALID;
	r[1] = mon_change(space, RM_SHIELD_UNMAP, r[2], r[3], 0);
	return RM_OK;
}
#endif
