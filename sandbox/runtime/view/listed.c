// SPDX-License-Identifier: BSD-2-Clause
/* A listed file reads as it was signed, or not at all. The monitor is the judge. */
#include "parts.h"

/* Each piece gives way to the shared pages before the next is read. */
#define PIECE (16 * RT_BLOCK)

static int32_t refuse(struct rt_thread *thread, const char *path)
{
	rt_note_locked(thread, path,
		       " is not the file that was signed; if it has been"
		       " upgraded, sign the app again");
	return -EIO;
}

static bool is_code(const struct rm_file_entry *entry, uint32_t page)
{
	return page - entry->first_code_page < entry->code_pages;
}

static uint32_t check(const struct rm_file_entry *entry, uint32_t address,
		      uint32_t page, bool as_code)
{
	const uint32_t hash =
		is_code(entry, page) ?
			entry->code_hash + page - entry->first_code_page :
		page < entry->first_code_page ?
			entry->data_hash + page :
			entry->data_hash + page - entry->code_pages;
	uint32_t result;

	do
		result = rt_monitor(RM_SHIELD_CHECK, address, hash, as_code);
	while (result == RM_BUSY);
	return result;
}

static int32_t fill(void *source, uint32_t start, uint32_t end, uint64_t offset)
{
	struct rt_use *use = source;
	const struct rm_file_entry entry = rt_entry_at(use->file->number);

	if (offset >= entry.size)
		return 0;
	end = start + HAL_MIN(end - start, entry.size - (uint32_t)offset);
	for (uint32_t at = start; at < end; at += RT_PAGE, offset += RT_PAGE) {
		int32_t error = 0;

		if (!((at - start) % PIECE))
			error = rt_copy_file(&use->source, at,
					     at + HAL_MIN(end - at, PIECE),
					     offset);
		if (error)
			return error;
		if (check(&entry, at, (uint32_t)offset / RT_PAGE, false))
			return refuse(use->source.thread, use->file->path);
	}
	return 0;
}

static int32_t fetch(struct rt_use *use, uint32_t to, uint32_t block)
{
	return fill(use, to, to + RT_BLOCK, block * RT_BLOCK);
}

static int32_t read(struct rt_use *use, uint32_t to, uint32_t size,
		    uint32_t offset)
{
	return rt_read_blocks(use, fetch, to, size, offset);
}

/* A library that has changed is refused even if that part would not be loaded. */
static int32_t check_rest(struct rt_use *use, uint32_t size, uint32_t from)
{
	const uint32_t nowhere = rt_reserve(use->source.thread, 0);
	int32_t error = 0;

	for (; from < size && error >= 0; from += RT_BLOCK - from % RT_BLOCK)
		error = read(use, nowhere, 1, from);
	return HAL_MIN(error, 0);
}

/* The loader asks for all of a library as code, and then maps its data over that. */
static int32_t map(struct rt_use *use, const uint32_t *args)
{
	const struct rm_file_entry entry = rt_entry_at(use->file->number);
	const uint64_t end = args[5] + (uint64_t)RT_PAGE_UP(args[1]) / RT_PAGE;
	const uint32_t first_code = HAL_MAX(args[5], entry.first_code_page);
	const uint32_t code_end = (uint32_t)HAL_MIN(
		end, (uint64_t)entry.first_code_page + entry.code_pages);
	int32_t start = 0;
	struct rt_region code = { 0, 0, RT_LIBRARY, PROT_READ };

	if (args[2] & PROT_EXEC &&
	    (args[2] & PROT_WRITE || first_code >= code_end))
		return -EACCES;
	if (args[3] & MAP_DENYWRITE && !args[5])
		start = check_rest(use, entry.size, args[1]);
	start = start ?: rt_map_copy(args, fill, use);
	if (start < 0 || !(args[2] & PROT_EXEC))
		return start;

	code.start = code.end =
		(uint32_t)start + (first_code - args[5]) * RT_PAGE;
	rt_protect(code.start, code.start + (code_end - first_code) * RT_PAGE,
		   PROT_READ);
	for (uint32_t page = first_code; page < code_end; page++) {
		check(&entry, code.end, page, true);
		code.end += RT_PAGE;
	}
	rt_set_region(code);
	return start;
}

/* The loader takes two files with one inode for one library. */
struct rt_facts rt_listed_facts(uint32_t number)
{
	const struct rm_file_entry entry = rt_entry_at(number);

	return (struct rt_facts){ S_IFREG | (entry.code_pages ? 0755 : 0644),
				  entry.size, .inode = 1 + entry.identity };
}

static struct rt_facts describe(const struct rt_file *file)
{
	return rt_listed_facts(file->number);
}

static const struct rt_file_kind listed = { describe, read, .map = map };

int32_t rt_open_listed(struct rt_thread *thread, int32_t descriptor,
		       const struct rt_name *name, uint32_t flags)
{
	struct rt_facts facts;
	int32_t error =
		rt_linux_facts(thread, (uint32_t)descriptor, 0, 0, &facts);

	if (!error && facts.size != rt_entry_at(name->entry).size)
		error = refuse(thread, name->path);
	if (error) {
		rt_close_locked(thread, (uint32_t)descriptor);
		return error;
	}
	rt_forget_block();
	return rt_present(
		thread, descriptor,
		(struct rt_file){ &listed, flags, .number = name->entry },
		name->path);
}
