// SPDX-License-Identifier: BSD-2-Clause
/* The paths that there are, and the file list that is signed for them. */
#include "model.h"

#define X50 "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
/* More than the runtime keeps of an open file's path. */
#define DEEP "/" X50 X50 X50 "/" X50 X50 X50
#define HASH_SIZE 32

const struct place places[PLACES] = {
	{ "/", ABOVE_LISTED, LISTS, NULL },
	{ LOADER_PATH, LISTED, LISTS, &contents[LOADER] },
	{ "/fonts", ABOVE_LISTED, LISTS, NULL },
	{ "/fonts/a", LISTED, LISTS | SEALS, &contents[FONT] },
	{ "/fonts/ab", UNLISTED, LISTS, NULL },
	{ "/fonts/gone", MISSING, LISTS, &contents[FONT] },
	{ DEEP, ABOVE_LISTED, LISTS, NULL },
	{ DEEP "/a", LISTED, LISTS, &contents[FONT] },
	{ "/home", FOLDER, LISTS | LEAKS, NULL },
	{ "/home/one.so", LISTED, LISTS, &contents[LIBRARY] },
	{ "/home/plain", ORDINARY, LISTS | LEAKS, NULL },
	{ "/home/document", SEALED, SEALS, &contents[DOCUMENT] },
	{ "/home/letter", SEALED, SEALS, &contents[LETTER] },
	{ "/home/picture", SEALED, SEALS, &contents[PICTURE] },
	{ "/logs", WRITABLE, LEAKS, NULL },
	{ "/logs/a", WRITABLE, LEAKS, NULL },
	{ "/logs2", ORDINARY, LEAKS, NULL },
	{ "/tmp", TEMPORARY, TMP, NULL },
	{ "/tmp/a", TEMPORARY, TMP | LEAKS, NULL },
	{ "/tmp/a/a", TEMPORARY, TMP, NULL },
	{ "/tmp/b", TEMPORARY, TMP, NULL },
	{ "/tmp/b/a", TEMPORARY, TMP, NULL },
	{ "/tmp/given", LISTED, TMP, &contents[FONT] },
	{ "/dev/fb0", SCREEN, DEVICES, &contents[PIXELS] },
	{ "/dev/input/event0", POINTER, DEVICES | SEALS, NULL },
	{ "/dev/null", NOTHING, LEAKS, NULL },
	{ "/dev/urandom", RANDOM, SEALS, NULL },
	{ "/dev/tee0", DRIVER, 0, NULL },
	{ RM_SHIELD_PANEL_TOUCHES, DRIVER, 0, NULL },
};

/* In the order of their bytes. */
static const struct name {
	const char *text;
	enum rm_entry_kind kind;
	unsigned int file;
} names[] = {
	{ "/fonts", RM_ENTRY_FOLDER, 0 },
	{ "/fonts/a", RM_ENTRY_FILE, FONT },
	{ "/fonts/gone", RM_ENTRY_FILE, FONT },
	{ LOADER_PATH, RM_ENTRY_FILE, LOADER },
	{ "/logs", RM_ENTRY_WRITABLE, 0 },
	{ "/tmp/given", RM_ENTRY_FILE, FONT },
	{ DEEP "/a", RM_ENTRY_FILE, FONT },
	{ "one.so", RM_ENTRY_FILE, LIBRARY },
};

/* What each hash stands for. */
static struct hashed {
	const struct content *content;
	uint32_t page;
} hashes[32];
static uint32_t hash_count;

const struct place *place_named(const char *path)
{
	for (unsigned int i = 0; i < PLACES; i++)
		if (!strcmp(places[i].path, path))
			return &places[i];
	return NULL;
}

const struct place *any_place(void)
{
	const struct place *fitting[PLACES];
	unsigned int count = 0;

	for (unsigned int i = 0; i < PLACES; i++)
		if (places[i].themes & theme)
			fitting[count++] = &places[i];
	return fitting[fuzz_byte(step) % count];
}

/* Returns the number of the first. */
static uint32_t add_hashes(const struct content *content, bool of_code)
{
	const uint32_t first = hash_count;

	for (uint32_t page = 0; page * PAGE < content->size; page++)
		if ((page - content->first_code_page < content->code_pages) ==
		    of_code)
			hashes[hash_count++] = (struct hashed){ content, page };
	return first;
}

void list_put(uint32_t address, uint32_t streams)
{
	struct rm_file_list list = { .entry_count = FUZZ_COUNT(names),
				     .streams = streams };
	struct rm_file_entry files[LISTED_FILES];
	uint32_t entry_at, name_at;

	for (unsigned int i = 0; i < LISTED_FILES; i++)
		files[i] = (struct rm_file_entry){
			.identity = i,
			.size = contents[i].size,
			.first_code_page = contents[i].first_code_page,
			.code_pages = contents[i].code_pages,
			.code_hash = add_hashes(&contents[i], true),
		};
	list.code_pages = hash_count;
	for (unsigned int i = 0; i < LISTED_FILES; i++)
		files[i].data_hash = add_hashes(&contents[i], false);
	list.pages = hash_count;
	memory_put(address, &list, sizeof(list));

	entry_at = sizeof(list) + hash_count * HASH_SIZE;
	name_at = entry_at + FUZZ_COUNT(names) * sizeof(*files);
	for (size_t i = 0; i < FUZZ_COUNT(names); i++) {
		struct rm_file_entry entry = { 0 };

		if (names[i].kind == RM_ENTRY_FILE)
			entry = files[names[i].file];
		entry.name = name_at;
		entry.name_size = strlen(names[i].text);
		entry.kind = names[i].kind;
		memory_put(address + entry_at, &entry, sizeof(entry));
		memory_put(address + name_at, names[i].text, entry.name_size);
		entry_at += sizeof(entry);
		name_at += entry.name_size;
	}
}

const struct content *list_hashed(uint32_t number, uint32_t *page)
{
	if (number >= hash_count)
		return NULL;
	*page = hashes[number].page;
	return hashes[number].content;
}
