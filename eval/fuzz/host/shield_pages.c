// SPDX-License-Identifier: BSD-2-Clause
/* What a shielded space may map, and what each page of the shield's RAM may be. */
#include <string.h>

#include "descriptor_rule.h"
#include "shield.h"

#define IS_NON_SECURE(l1) BIT_OF(l1, 3)
#define IS_EXECUTABLE(entry) (!BIT_OF(entry, 0))
#define IS_WRITABLE(entry) (!BIT_OF(entry, 9))

static const uint8_t runtime[2 * PAGE] = { 1, [PAGE] = 2 };
MON_RUNTIME(mock) = { runtime, runtime + sizeof(runtime) };

/* All since it was last wiped. */
static FUZZ_RESET struct page {
	/* A bit for each slot that maps it, and for each quarter that is a table. */
	uint64_t spaces;
	uint8_t tables;
	bool is_writable, is_filled, is_key;
	/* Code, or the monitor's copy of an app's page. */
	bool is_kept;
	/* Unless it is kept, the session of the app whose data it holds. */
	uint32_t session;
} pages[FUZZ_SHIELD_PAGES];

bool fuzz_is_zero(const void *bytes, size_t size)
{
	static const uint8_t zeros[PAGE];

	return !memcmp(bytes, zeros, size);
}

static struct page *page_at(uint32_t physical)
{
	const uint32_t number = (physical - RM_SHIELD_RAM_BASE) / PAGE;

	RULE(number && number < FUZZ_SHIELD_PAGES);
	return &pages[number];
}

static bool is_shared(uint32_t address)
{
	return address >= 0x50000000 && address < 0x7f000000;
}

void fuzz_note_pages(const struct ch_session *session)
{
	if (!session || !session->app->shielded ||
	    session->process->state != MON_READY)
		return;
	for (uint32_t n = 0; n < session->app->pages; n++)
		pages[session->app->copies[n]].is_kept = true;
	pages[session->process->key_page].is_key = true;
}

/* But for a key at its session's end, a page is wiped only when it is freed. */
void fuzz_note_wipe(uint32_t number)
{
	if (number >= FUZZ_SHIELD_PAGES ||
	    (pages[number].is_key &&
	     !fuzz_is_zero(mon_page_bytes(number), PAGE)))
		return;
	RULE(!pages[number].spaces && !pages[number].tables);
	pages[number] = (struct page){ 0 };
}

void fuzz_note_copy(uint32_t number, const void *from)
{
	const uintptr_t source = (uintptr_t)from - (uintptr_t)hal_shield_window;
	struct page *page = page_at(RM_SHIELD_RAM_BASE + number * PAGE);

	RULE(!page->spaces && !page->tables && !page->is_kept);
	page->is_filled = true;
	if (source < RM_SHIELD_RAM_SIZE) {
		const struct page *original =
			page_at(RM_SHIELD_RAM_BASE + source);

		RULE(original->spaces && !original->is_key);
		page->session = original->session;
	}
}

void fuzz_add_table(unsigned int slot, uint32_t address, uint32_t l1)
{
	struct page *page = page_at(l1);

	RULE(FIELD(l1, 1, 0) == 1 && IS_NON_SECURE(l1) == is_shared(address));
	RULE(address - RM_OPTEE_RAM_BASE >= RM_OPTEE_RAM_SIZE);
	RULE(!page->spaces && !page->is_kept && !page->is_filled);
	RULE(!(page->tables >> FIELD(l1, 11, 10) & 1));
	fuzz_spaces[slot].pages += !page->tables;
	page->tables |= 1 << FIELD(l1, 11, 10);
}

void fuzz_drop_table(unsigned int slot, uint32_t l1)
{
	struct page *page = page_at(l1);

	page->tables &= ~(1 << FIELD(l1, 11, 10));
	fuzz_spaces[slot].pages -= !page->tables;
}

static bool is_its_code(const struct fuzz_origin *origin, uint32_t address,
			const void *bytes)
{
	const struct rm_manifest_segment *segment = origin->segments;

	if (address - RM_SHIELD_RUNTIME < sizeof(runtime))
		return !memcmp(bytes, runtime + (address - RM_SHIELD_RUNTIME),
			       PAGE);
	for (uint32_t page = 0; page < FUZZ_APP_PAGES;
	     page += segment++->pages) {
		uint32_t n =
			(address - origin->load_bias - segment->address) / PAGE;

		if (n < segment->pages)
			return segment->kind == RM_SEGMENT_CODE &&
			       hal_sha256_matches(origin->hashes[page + n],
						  bytes, PAGE);
	}
	return false;
}

/* The monitor has written the start page, and the end of each thread's block. */
static bool is_fresh(uint32_t address, const uint8_t *bytes)
{
	const size_t start = sizeof(struct rm_shield_start);

	if (address == RM_SHIELD_START_PAGE)
		return fuzz_is_zero(bytes + start, PAGE - start);
	if (address >= RM_SHIELD_BLOCKS &&
	    !((address + PAGE) % RM_SHIELD_BLOCK_SIZE))
		return fuzz_is_zero(bytes,
				    PAGE - sizeof(struct rm_shield_thread));
	return fuzz_is_zero(bytes, PAGE);
}

static void add_secure_page(unsigned int slot, uint32_t address, uint32_t entry)
{
	struct fuzz_space *space = &fuzz_spaces[slot];
	const void *bytes = fuzz_shield_ram(entry & -PAGE);
	struct page *page = page_at(entry);

	/* The monitor counts a page's holders in a byte. */
	RULE(!(page->spaces >> slot & 1));
	RULE(!page->tables && !page->is_writable);
	RULE(page->is_key == (address == RM_GATE_KEY_PAGE));
	RULE(!page->is_key || space->id == space->origin.first_space);
	if (IS_EXECUTABLE(entry)) {
		RULE(is_its_code(&space->origin, address, bytes));
		page->is_kept = true;
	}
	if (IS_WRITABLE(entry))
		RULE(!page->spaces && !page->is_kept && !page->is_key);
	if (!page->is_kept) {
		RULE(page->is_filled || page->is_key ||
		     is_fresh(address, bytes));
		RULE(!page->session || page->session == space->origin.session);
		page->session = space->origin.session;
	}
	page->is_filled = true;
	page->is_writable = IS_WRITABLE(entry);
	page->spaces |= 1ULL << slot;
	space->pages += !IS_EXECUTABLE(entry);
}

void fuzz_add_page(unsigned int slot, uint32_t address, uint32_t l1,
		   uint32_t entry)
{
	const struct text_frames text = { TEXT_FRAME, TEXT_FRAME + TEXT_SIZE };

	/* A small page, not global, and not where a null pointer would reach. */
	RULE(BIT_OF(entry, 1) && BIT_OF(entry, 11) && address);
	RULE(FIELD(l1, 8, 5) == (address == RM_GATE_KEY_PAGE ? 4 : 0));
	if (IS_NON_SECURE(l1))
		RULE(!IS_EXECUTABLE(entry) && entry >= RM_LINUX_RAM_BASE &&
		     use_of(entry, text) == PAGE_IS_OPEN);
	else
		add_secure_page(slot, address, entry);
}

void fuzz_drop_page(unsigned int slot, uint32_t l1, uint32_t entry)
{
	if (IS_NON_SECURE(l1))
		return;
	page_at(entry)->spaces &= ~(1ULL << slot);
	page_at(entry)->is_writable = false;
	fuzz_spaces[slot].pages -= !IS_EXECUTABLE(entry);
}
