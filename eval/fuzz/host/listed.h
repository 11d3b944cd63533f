/* SPDX-License-Identifier: BSD-2-Clause */
/* A few pages of files, and the two lists that name them. */
#ifndef FUZZ_LISTED_H
#define FUZZ_LISTED_H

#include <abi/files.h>

#include "fuzz.h"

#define FUZZ_FILE_PAGES 5
#define FUZZ_LIST_HASHES (PAGE / HAL_SHA256_SIZE - 1)

struct fuzz_list {
	struct rm_file_list head;
	uint8_t hashes[FUZZ_LIST_HASHES][HAL_SHA256_SIZE];
};

/* Number n of either list is the hash of page n + the app's number, going round. */
const void *fuzz_file_page(unsigned int number);
/* Which of those has this hash, or FUZZ_FILE_PAGES. */
unsigned int fuzz_file_page_of(const uint8_t *hash);
/* Puts that app's list in Linux's RAM, and returns the frame. */
uint32_t fuzz_place_list(unsigned int app);
/* The frame of the list that has this hash, or 0. */
uint32_t fuzz_list_frame(const uint8_t *hash);

#endif
