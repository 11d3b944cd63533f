// SPDX-License-Identifier: BSD-2-Clause
#include "cache.h"

#include <stdlib.h>
#include <string.h>

static uint16_t *hint_for(struct rushmore__cache *cache, uint64_t key)
{
	return &cache->hints[(uint32_t)(key >> 8) % RUSHMORE__HINTS];
}

static struct rushmore__block *use(struct rushmore__cache *cache,
				   struct rushmore__block *block)
{
	*hint_for(cache, block->key) = (uint16_t)(block - cache->blocks);
	block->used = ++cache->clock;
	return block;
}

struct rushmore__block *rushmore__find_block(struct rushmore__cache *cache,
					     uint64_t key)
{
	struct rushmore__block *block = &cache->blocks[*hint_for(cache, key)];

	if (block->key == key)
		return use(cache, block);
	for (block = cache->blocks; block < cache->blocks + RUSHMORE__BLOCKS;
	     block++)
		if (block->key == key)
			return use(cache, block);
	return NULL;
}

struct rushmore__block *rushmore__new_block(struct rushmore__cache *cache,
					    uint64_t key)
{
	struct rushmore__block *oldest = cache->blocks;

	for (size_t i = 1; i < RUSHMORE__BLOCKS && oldest->bytes; i++)
		if (cache->blocks[i].used < oldest->used)
			oldest = &cache->blocks[i];
	if (!oldest->bytes && !(oldest->bytes = malloc(RUSHMORE__BLOCK_SIZE)))
		return NULL;
	oldest->key = key;
	oldest->is_stand_in = false;
	return use(cache, oldest);
}

void rushmore__empty_cache(struct rushmore__cache *cache)
{
	for (size_t i = 0; i < RUSHMORE__BLOCKS && cache->blocks[i].bytes;
	     i++) {
		explicit_bzero(cache->blocks[i].bytes, RUSHMORE__BLOCK_SIZE);
		free(cache->blocks[i].bytes);
	}
}
