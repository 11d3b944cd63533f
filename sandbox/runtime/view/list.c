// SPDX-License-Identifier: BSD-2-Clause
/* Looks paths up in the app's file list, which is signed: see abi/files.h. */
#include "parts.h"

#define HASH_SIZE 32U

struct rm_file_list rt_list;
static uint32_t list_at;

void rt_list_start(uint32_t address)
{
	list_at = address;
	if (address)
		rt_get(rt_list, address);
}

struct rm_file_entry rt_entry_at(uint32_t number)
{
	struct rm_file_entry entry = { 0 };

	rt_get(entry, list_at + sizeof(rt_list) + rt_list.pages * HASH_SIZE +
			      number * sizeof(entry));
	return entry;
}

/* As far as the shorter goes. */
static int compare(const struct rm_file_entry *entry, const char *name,
		   uint32_t size)
{
	int order = 0;

	size = HAL_MIN(size, (uint32_t)entry->name_size);
	for (uint32_t at = 0; at < size && !order; at += 32) {
		char piece[32] = { 0 };
		const uint32_t part = HAL_MIN(size - at, 32U);

		rt_read(piece, list_at + entry->name + at, part);
		order = rt_compare(piece, name + at, part);
	}
	return order;
}

/* The first entry whose name starts with those bytes, or RT_NO_ENTRY. */
static uint32_t find_start(const char *name, uint32_t size,
			   struct rm_file_entry *entry)
{
	uint32_t low = 0, high = rt_list.entry_count;

	while (low < high) {
		const uint32_t middle = (low + high) / 2;
		int order;

		*entry = rt_entry_at(middle);
		order = compare(entry, name, size);
		if (order < 0 || (!order && entry->name_size < size))
			low = middle + 1;
		else
			high = middle;
	}
	if (low == rt_list.entry_count)
		return RT_NO_ENTRY;
	*entry = rt_entry_at(low);
	return entry->name_size >= size && !compare(entry, name, size) ?
		       low :
		       RT_NO_ENTRY;
}

/* The kind of the entry that has just that name, or 0. */
static uint32_t find(const char *name, uint32_t size, uint32_t *number)
{
	struct rm_file_entry entry;

	*number = find_start(name, size, &entry);
	return *number != RT_NO_ENTRY && entry.name_size == size ? entry.kind :
								   0;
}

/* By its whole path, or else by the longest ending that is listed. */
static uint32_t find_file(const struct rt_name *name)
{
	uint32_t number;

	for (uint32_t at = 0; at < name->size; at++)
		if ((!at || name->path[at - 1] == '/') &&
		    find(name->path + at, name->size - at, &number) ==
			    RM_ENTRY_FILE)
			return number;
	return RT_NO_ENTRY;
}

/* Of the nearest entry at or above the path that is a folder or writable. */
static uint32_t find_above(const struct rt_name *name, bool *is_itself)
{
	for (uint32_t size = name->size; size > 1; size--) {
		uint32_t number, kind = 0;

		*is_itself = size == name->size;
		if (*is_itself || name->path[size] == '/')
			kind = find(name->path, size, &number);
		if (kind > RM_ENTRY_FILE)
			return kind;
	}
	return 0;
}

static bool has_any_below(struct rt_name *name)
{
	struct rm_file_entry entry;
	uint32_t number;

	if (name->size == 1)
		return name->path[0] == '/';
	name->path[name->size] = '/';
	number = find_start(name->path, name->size + 1, &entry);
	name->path[name->size] = '\0';
	return number != RT_NO_ENTRY;
}

void rt_classify(struct rt_name *name)
{
	bool is_itself = false;
	const uint32_t above = find_above(name, &is_itself);

	name->entry = find_file(name);
	name->is_writable = above == RM_ENTRY_WRITABLE;
	if (RT_MAY(READ) && !name->is_writable &&
	    rt_is_within(name->path, "/tmp"))
		name->kind = RT_TEMPORARY;
	else if (name->entry != RT_NO_ENTRY)
		name->kind = RT_LISTED;
	else if ((above == RM_ENTRY_FOLDER && is_itself) || has_any_below(name))
		name->kind = RT_ABOVE_LISTED;
	else
		name->kind =
			above == RM_ENTRY_FOLDER && RM_DEFENDS(listed_only) ?
				RT_UNLISTED :
				RT_ORDINARY;
}
