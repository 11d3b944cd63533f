/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A shielded app's file list, little-endian: the libraries and other files that
 * it depends on, and where it may write. It is the manifest's last segment:
 *
 *	struct rm_file_list
 *	the SHA-256 of each page of each file, those that hold code first
 *	struct rm_file_entry, for each name, in the order of the names' bytes
 *	the names, with no NULs
 *	zeros, up to a whole number of pages
 *
 * A file's last page is hashed with zeros after its end. The monitor reads only
 * the two counts of pages, and the hashes.
 */
#ifndef ABI_FILES_H
#define ABI_FILES_H

#include <abi/manifest.h>

#define RM_FILE_MAX_SIZE 0x40000000
#define RM_FILE_MAX_NAME 4095

/* Beside paths, where an app that may read can also write. */
enum rm_stream {
	RM_STREAM_STDOUT = 1,
	RM_STREAM_STDERR = 2,
	RM_STREAM_NETWORK = 4,
	RM_STREAM_PIPES = 8,
	/* The arguments of another program. */
	RM_STREAM_EXEC = 16,
};

enum rm_entry_kind {
	/* Unless its name starts with a slash, any path that ends so is this file. */
	RM_ENTRY_FILE = 1,
	/* It holds nothing but what is listed. */
	RM_ENTRY_FOLDER = 2,
	/* An app that may read can write this path, and any below it. */
	RM_ENTRY_WRITABLE = 3,
};

struct rm_file_entry {
	uint32_t name; /* from the list's start */
	uint16_t name_size, kind;
	/* The rest is for a file. Names of the same bytes have the same identity. */
	uint32_t identity, size;
	/* The run of its pages that may be executed. */
	uint32_t first_code_page, code_pages;
	/* The numbers of the first hash of those, and of the first of the rest. */
	uint32_t code_hash, data_hash;
};

_Static_assert(sizeof(struct rm_file_list) == 32, "it is as long as a hash");
_Static_assert(sizeof(struct rm_file_entry) == 32, "no padding");

#endif
