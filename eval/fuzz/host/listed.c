// SPDX-License-Identifier: BSD-2-Clause
#include "listed.h"

#include <sodium.h>
#include <string.h>

#define FIRST_FRAME 0x21000000U

static uint8_t file_hashes[FUZZ_FILE_PAGES][HAL_SHA256_SIZE];
static uint8_t list_hashes[FUZZ_APPS][HAL_SHA256_SIZE];

const void *fuzz_file_page(unsigned int number)
{
	/* The hashes of the first three share one of the monitor's buckets. */
	static const uint32_t words[FUZZ_FILE_PAGES] = { 102, 785, 966, 0, 7 };
	static uint32_t pages[FUZZ_FILE_PAGES][PAGE / sizeof(uint32_t)];
	uint32_t *page = pages[number % FUZZ_FILE_PAGES];
	const uint32_t word = words[number % FUZZ_FILE_PAGES];

	if (*page != word)
		for (size_t i = 0; i < FUZZ_COUNT(*pages); i++)
			page[i] = word;
	return page;
}

unsigned int fuzz_file_page_of(const uint8_t *hash)
{
	unsigned int n = 0;

	while (n < FUZZ_FILE_PAGES &&
	       memcmp(file_hashes[n], hash, HAL_SHA256_SIZE))
		n++;
	return n;
}

/* The first list has hashes past its count, and the second counts past its end. */
uint32_t fuzz_place_list(unsigned int app)
{
	static const struct rm_file_list heads[FUZZ_APPS] = {
		{ .code_pages = 2, .pages = 4 },
		{ .code_pages = 2, .pages = 200 },
	};
	const uint32_t frame = FIRST_FRAME + app * PAGE;
	struct fuzz_list *list = (struct fuzz_list *)hal_linux_ram(frame);

	for (unsigned int n = 0; n < FUZZ_FILE_PAGES; n++)
		crypto_hash_sha256(file_hashes[n], fuzz_file_page(n), PAGE);
	list->head = heads[app];
	for (unsigned int n = 0; n < FUZZ_LIST_HASHES; n++)
		memcpy(list->hashes[n],
		       file_hashes[(n + app) % FUZZ_FILE_PAGES],
		       HAL_SHA256_SIZE);
	crypto_hash_sha256(list_hashes[app], (const uint8_t *)list, PAGE);
	return frame;
}

uint32_t fuzz_list_frame(const uint8_t *hash)
{
	for (unsigned int app = 0; app < FUZZ_APPS; app++)
		if (!memcmp(list_hashes[app], hash, HAL_SHA256_SIZE))
			return FIRST_FRAME + app * PAGE;
	return 0;
}
