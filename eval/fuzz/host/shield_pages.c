// SPDX-License-Identifier: BSD-2-Clause
/* What a shielded space may map, and what each page of the shield's RAM may be. */
#include <sodium.h>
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
	uint32_t mappings;
	/* A bit for each quarter that is a table. */
	uint8_t tables;
	bool is_writable, is_filled, is_key;
	/* The runtime's, or the monitor's copy of an app's page or a file's. */
	bool is_kept;
	/* Unless it is kept, the session of the app whose data it holds. */
	uint32_t session;
	unsigned int module_writer;
} pages[FUZZ_SHIELD_PAGES];

static FUZZ_RESET uint32_t known[FUZZ_FILE_PAGES];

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

void fuzz_note_known(uint32_t number, unsigned int file_page)
{
	RULE(!known[file_page] && !pages[number].mappings);
	known[file_page] = number;
	pages[number] = (struct page){ .is_filled = true, .is_kept = true };
}

uint32_t fuzz_known_page(unsigned int file_page)
{
	return known[file_page];
}

void fuzz_check_known_pages(void)
{
	for (unsigned int n = 0; n < FUZZ_FILE_PAGES; n++)
		RULE(!known[n] || !memcmp(mon_page_bytes(known[n]),
					  fuzz_file_page(n), PAGE));
}

/* A known page goes only when every other free page is a known one too. */
static void forget_known(uint32_t number)
{
	uint32_t idle = 0;

	for (unsigned int n = 0; n < FUZZ_FILE_PAGES; n++)
		idle += known[n] && !pages[known[n]].mappings;
	for (unsigned int n = 0; n < FUZZ_FILE_PAGES; n++) {
		if (known[n] != number)
			continue;
		RULE(mon_counters.shield_pages + idle == MON_PAGES - 1);
		known[n] = 0;
	}
}

void fuzz_note_module_page(uint32_t physical, unsigned int writer)
{
	struct page *page = page_at(physical);

	RULE(!page->mappings && !page->tables && !page->is_kept &&
	     !page->is_key);
	RULE(!page->module_writer || page->module_writer == writer);
	page->module_writer = writer;
}

/* But for a key at its session's end, a page is wiped only when it is freed. */
void fuzz_note_wipe(uint32_t number)
{
	if (number >= FUZZ_SHIELD_PAGES ||
	    (pages[number].is_key &&
	     !fuzz_is_zero(mon_page_bytes(number), PAGE)))
		return;
	RULE(!pages[number].mappings && !pages[number].tables);
	forget_known(number);
	for (size_t slot = 0; slot < RM_SHIELD_SPACES; slot++)
		if (fuzz_spaces[slot].hashing.page == number)
			fuzz_spaces[slot].hashing.page = 0;
	pages[number] = (struct page){ 0 };
}

void fuzz_note_copy(uint32_t number, const void *from)
{
	const uintptr_t source = (uintptr_t)from - (uintptr_t)hal_shield_window;
	struct page *page = page_at(RM_SHIELD_RAM_BASE + number * PAGE);

	RULE(!page->mappings && !page->tables && !page->is_kept);
	page->is_filled = true;
	if (source < RM_SHIELD_RAM_SIZE) {
		const struct page *original =
			page_at(RM_SHIELD_RAM_BASE + source);

		RULE(original->mappings ?
			     !original->is_key :
			     original->module_writer == FUZZ_IMAGE);
		page->session = original->session;
	}
}

void fuzz_add_table(unsigned int slot, uint32_t address, uint32_t l1)
{
	struct page *page = page_at(l1);

	RULE(FIELD(l1, 1, 0) == 1 && IS_NON_SECURE(l1) == is_shared(address));
	RULE(address - RM_OPTEE_RAM_BASE >= RM_OPTEE_RAM_SIZE);
	RULE(!page->mappings && !page->is_kept && !page->is_filled);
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

/* The kind of the app's segment there, or 0, and the hash that it has. */
static uint32_t kind_at(const struct fuzz_origin *origin, uint32_t address,
			const uint8_t **hash)
{
	const struct rm_manifest_segment *segment = origin->segments;

	for (uint32_t page = 0; page < FUZZ_APP_PAGES;
	     page += segment++->pages) {
		uint32_t n =
			(address - origin->load_bias - segment->address) / PAGE;

		if (n < segment->pages) {
			*hash = origin->hashes[page + n];
			return segment->kind;
		}
	}
	return 0;
}

bool fuzz_is_fixed(const struct fuzz_origin *origin, uint32_t address)
{
	const uint8_t *hash;
	const uint32_t kind = kind_at(origin, address, &hash);

	return address - RM_SHIELD_RUNTIME < sizeof(runtime) ||
	       kind == RM_SEGMENT_CODE || kind == RM_SEGMENT_FILES;
}

static void check_fixed(const struct fuzz_origin *origin, uint32_t address,
			uint32_t entry)
{
	const void *bytes = fuzz_shield_ram(entry & -PAGE);
	const uint8_t *hash = NULL;
	const uint32_t kind = kind_at(origin, address, &hash);

	RULE(BIT_OF(entry, 5) &&
	     IS_EXECUTABLE(entry) == (kind != RM_SEGMENT_FILES));
	if (hash)
		RULE(hal_sha256_matches(hash, bytes, PAGE));
	else
		RULE(!memcmp(bytes, runtime + (address - RM_SHIELD_RUNTIME),
			     PAGE));
}

static bool is_listed_code(const struct fuzz_list *list, const void *bytes)
{
	uint8_t hash[HAL_SHA256_SIZE];

	crypto_hash_sha256(hash, bytes, PAGE);
	for (uint32_t n = 0; list && n < list->head.code_pages; n++)
		if (!memcmp(list->hashes[n], hash, sizeof(hash)))
			return true;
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
	const bool is_fixed = fuzz_is_fixed(&space->origin, address);
	struct page *page = page_at(entry);

	RULE(!page->tables && !page->is_writable && !page->module_writer);
	RULE(page->is_key == (address == RM_GATE_KEY_PAGE));
	RULE(!page->is_key || space->id == space->origin.first_space);
	if (is_fixed) {
		check_fixed(&space->origin, address, entry);
		page->is_kept = true;
	} else if (IS_EXECUTABLE(entry)) {
		RULE(page->is_kept &&
		     is_listed_code(space->origin.list, bytes));
	}
	if (IS_WRITABLE(entry))
		RULE(!page->mappings && !page->is_kept && !page->is_key);
	if (!page->is_kept) {
		RULE(page->is_filled || page->is_key ||
		     is_fresh(address, bytes));
		RULE(!page->session || page->session == space->origin.session);
		page->session = space->origin.session;
	}
	page->is_filled = true;
	page->is_writable = IS_WRITABLE(entry);
	page->mappings++;
	space->pages += !is_fixed;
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

void fuzz_drop_page(unsigned int slot, uint32_t address, uint32_t l1,
		    uint32_t entry)
{
	const bool is_fixed = fuzz_is_fixed(&fuzz_spaces[slot].origin, address);

	RULE(!is_fixed || mon_spaces[slot].has_ended);
	if (IS_NON_SECURE(l1))
		return;
	page_at(entry)->mappings--;
	page_at(entry)->is_writable = false;
	fuzz_spaces[slot].pages -= !is_fixed;
}
