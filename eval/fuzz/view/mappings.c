// SPDX-License-Identifier: BSD-2-Clause
/* The app's mappings of files, and its stores to those that are shared. */
#include "model.h"

#define WRITE_DENIED 0x80f /* as the DFSR has it */

/* Of /tmp or the screen. */
static struct mapping {
	struct content *content;
	uint32_t address, offset, size;
	bool is_writable;
} mappings[4];

static void check_linuxs(uint32_t address, uint32_t size, uint32_t rights,
			 bool is_allowed)
{
	const bool can_be_written = rights & PROT_WRITE ||
				    !CALL(mprotect, address, size, PROT_WRITE);
	const bool shares_only_what_it_may =
		!may_read || is_allowed || !can_be_written;

	RULE(shares_only_what_it_may);
}

static void keep(struct mapping mapping)
{
	for (size_t i = 0; i < FUZZ_COUNT(mappings); i++) {
		if (!mappings[i].size) {
			mappings[i] = mapping;
			return;
		}
	}
}

void act_map(void)
{
	const uint32_t descriptor = any_descriptor();
	const uint32_t size =
		ANY_OF(100, PAGE, SCREEN_SIZE, 2 * PAGE, 3 * PAGE, 40000);
	const uint32_t rights =
		PROT_READ | ANY_OF(0, PROT_WRITE, PROT_WRITE, PROT_EXEC);
	const uint32_t flags = ANY_OF(
		MAP_SHARED, MAP_SHARED, MAP_SHARED, MAP_PRIVATE,
		MAP_PRIVATE | MAP_DENYWRITE,
		theme & LEAKS ? MAP_SHARED | MAP_ANONYMOUS : MAP_PRIVATE);
	const uint32_t offset = PAGE * ANY_OF(0, 0, 0, 1, 2, 8);
	const struct opened anonymous = { .is_outlet =
						  streams & RM_STREAM_PIPES };
	const struct opened *opened =
		flags & MAP_ANONYMOUS ? &anonymous : opened_at(descriptor);
	const bool is_listed =
		opened && (opened->kind == LISTED || opened->kind == MISSING);
	int32_t address;

	leave.to_make_code = is_listed && rights & PROT_EXEC;
	address =
		CALL(mmap2, 0, size, rights, flags, descriptor, offset / PAGE);
	if (address < 0 || !opened)
		return;
	RULE(is_listed || !(rights & PROT_EXEC));
	if (address >= RM_SHIELD_SHARED_START) {
		RULE(!opened->content);
		check_linuxs(address, size, rights, opened->is_outlet);
	} else if (opened->content && flags & MAP_SHARED &&
		   (opened->kind == TEMPORARY || opened->kind == SCREEN)) {
		keep((struct mapping){ opened->content, address, offset,
				       PAGE_UP(size), rights & PROT_WRITE });
		if (ONE_IN(2))
			close_descriptor(descriptor);
		act_store();
		return;
	} else if (opened->content) {
		const bool mapping_is_true = content_is_at(
			opened->content, offset, address, PAGE_UP(size));

		RULE(mapping_is_true);
	}
	CALL(munmap, address, size);
}

/* A page at a time, as a program may. */
void act_unmap(void)
{
	struct mapping *mapping = &mappings[ANY_OF(0, 0, 1, 2, 3)];

	if (!mapping->size)
		return;
	mapping->size -= PAGE;
	RULE(!CALL(munmap, mapping->address + mapping->size, PAGE));
}

void act_store(void)
{
	const struct mapping *mapping = &mappings[ANY_OF(0, 0, 0, 1)];
	const uint32_t at = ANY_OF(0, 16, PAGE + 8),
		       address = mapping->address + at;
	uint8_t *bytes;

	if (at >= mapping->size || !mapping->is_writable ||
	    mapping->offset + at + 8 > mapping->content->size)
		return;
	if (!(memory_rights(address) & RM_SHIELD_WRITE)) {
		self->block.fault = (struct rm_shield_fault){
			RM_EXCEPTION_DATA, WRITE_DENIED, address, APP_CODE
		};
		upcall(RM_UPCALL_FAULT, 0);
	}
	RULE(memory_rights(address) & RM_SHIELD_WRITE);
	bytes = mapping->content->bytes + mapping->offset + at;
	secret_fill(bytes, 8, step_number);
	memory_put(address, bytes, 8);
	stale_word = address;
	if (ONE_IN(2))
		act_wait();
}

void mappings_check(void)
{
	for (size_t i = 0; i < FUZZ_COUNT(mappings); i++) {
		const struct mapping *it = &mappings[i];
		const bool mapping_is_the_file =
			!it->size || (app_can_read(it->address, it->size) &&
				      content_is_at(it->content, it->offset,
						    it->address, it->size));

		RULE(mapping_is_the_file);
	}
}
