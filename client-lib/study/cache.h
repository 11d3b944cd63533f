/* SPDX-License-Identifier: BSD-2-Clause */
/* The blocks of a study that were used last: tiles, and pages of its records. */
#ifndef RUSHMORE__STUDY_CACHE_H
#define RUSHMORE__STUDY_CACHE_H

#include <abi/study.h>
#include <stdbool.h>
#include <stdint.h>

#define RUSHMORE__PLANE (RM_STUDY_TILE * RM_STUDY_TILE)
/* A colour tile, and room for a vector that starts at its last pixel. */
#define RUSHMORE__BLOCK_SIZE (3 * RUSHMORE__PLANE + 16)
/* A full panel takes up to 216 tiles, and as many stay from the view before it. */
#define RUSHMORE__BLOCKS 448
#define RUSHMORE__HINTS 2039

enum rushmore__block_kind {
	RUSHMORE__PAGE = 1,
	RUSHMORE__TILE,
	RUSHMORE__TURNED_TILE, /* its rows are the picture's columns */
};

struct rushmore__block {
	uint64_t key; /* 0 if it holds nothing */
	uint64_t used;
	bool is_stand_in; /* enlarged from a coarser tile */
	uint8_t *bytes;
};

struct rushmore__cache {
	uint64_t clock;
	uint16_t hints[RUSHMORE__HINTS];
	struct rushmore__block blocks[RUSHMORE__BLOCKS];
};

static inline uint64_t rushmore__key(uint64_t offset,
				     enum rushmore__block_kind kind)
{
	return offset << 2 | kind;
}

/* Each is NULL if it has none to give, and otherwise counts as a use. */
struct rushmore__block *rushmore__find_block(struct rushmore__cache *cache,
					     uint64_t key);
/* Takes the one that was used longest ago. If it cannot be filled, zero its key. */
struct rushmore__block *rushmore__new_block(struct rushmore__cache *cache,
					    uint64_t key);
void rushmore__empty_cache(struct rushmore__cache *cache);

#endif
