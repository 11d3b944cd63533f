/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An app's manifest, little-endian. A signed app is its ELF file, zeros up to
 * a multiple of 4096 bytes, and then:
 *
 *	the pages of its RM_SEGMENT_FILES, if it has one
 *	struct rm_manifest
 *	the SHA-256 of each page, segment after segment
 *	with RM_MANIFEST_ENVIRONMENT, RM_MANIFEST_ENVIRONMENT_SIZE bytes
 *	the deployment's signature of all the above (trust/signed.h)
 *	struct rm_manifest_footer
 *
 * A page is hashed as Linux maps it. In a read-only segment that is 4096 bytes
 * of the padded file. In a writable one it is the same up to p_filesz; if
 * p_memsz is larger, the rest of that page is zero. Pages wholly past p_filesz
 * are not listed. The digest that is signed is also the app's measurement.
 */
#ifndef ABI_MANIFEST_H
#define ABI_MANIFEST_H

#include <abi/rights.h>

#define RM_MANIFEST_MAGIC 0x50414d52 /* "RMAP" */
#define RM_MANIFEST_FOOTER_MAGIC 0x46414d52 /* "RMAF" */
#define RM_MANIFEST_VERSION 1

#define RM_MANIFEST_MAX_SEGMENTS 6
#define RM_MANIFEST_MAX_PAGES 4096

/* The app may be loaded at any whole number of pages from its addresses. */
#define RM_MANIFEST_RELOCATABLE 1
/* The app runs in the normal world, where its data is the kernel's. */
#define RM_MANIFEST_UNSHIELDED 2
/*
 * A shielded app's environment follows the hashes: strings that each end in a
 * NUL, and then at least one more NUL up to the size. "NAME=VALUE" sets a
 * variable, and "NAME" lets Linux's through.
 */
#define RM_MANIFEST_ENVIRONMENT 4
#define RM_MANIFEST_ENVIRONMENT_SIZE 2048
/* A shielded app may show pixels from its own memory. */
#define RM_MANIFEST_DRAW 8
/* A shielded app may have the plain bytes of content that is sealed readable. */
#define RM_MANIFEST_READ 16
/* A shielded app's surfaces may cover those of the apps that lack this. */
#define RM_MANIFEST_IN_FRONT 32

enum rm_segment_kind {
	RM_SEGMENT_CODE = 1,
	RM_SEGMENT_READ_ONLY = 2,
	RM_SEGMENT_DATA = 3,
	/* Only last, and only in a shielded app: see abi/files.h. */
	RM_SEGMENT_FILES = 4,
};

/* Page-aligned, not empty, in rising order, and no two share a page. */
struct rm_manifest_segment {
	uint32_t address;
	uint32_t pages;
	uint32_t kind;
};

/* Unused entries, and what follows the name, are zero. */
struct rm_manifest {
	uint32_t magic;
	uint16_t version;
	uint16_t flags;
	uint32_t app_version;
	char name[RM_NAME_SIZE]; /* 1 to 31 of A-Z a-z 0-9 . _ + - */
	uint32_t entry; /* in code; bit 0 means Thumb */
	uint32_t gate; /* in code and word-aligned; or 0, for the runtime's */
	uint16_t area_x, area_y, area_width, area_height; /* within the panel */
	uint16_t max_surfaces;
	uint8_t service_count;
	uint8_t segment_count;
	uint8_t services[RM_MAX_SERVICES][RM_UUID_SIZE];
	struct rm_manifest_segment segments[RM_MANIFEST_MAX_SEGMENTS];
};

/* How an RM_SEGMENT_FILES begins. abi/files.h has the rest. */
struct rm_file_list {
	uint32_t code_pages, pages;
	uint32_t entry_count;
	uint32_t streams;
	/* How many files and folders the signer named. The rest were found. */
	uint32_t named;
	uint8_t zero[12];
};

struct rm_manifest_footer {
	uint32_t size; /* from struct rm_manifest to the signature's end */
	uint32_t magic;
};

/* These two count an environment as the hashes that would fill it. */
#define RM_MANIFEST_SIZE(pages) (sizeof(struct rm_manifest) + (pages)*32 + 64)
#define RM_MANIFEST_PAGES(size) (((size)-RM_MANIFEST_SIZE(0)) / 32)
#define RM_MANIFEST_MAX_HASHES \
	(RM_MANIFEST_MAX_PAGES + RM_MANIFEST_ENVIRONMENT_SIZE / 32)

_Static_assert(sizeof(struct rm_manifest) == 264, "the layout has no padding");

#endif
