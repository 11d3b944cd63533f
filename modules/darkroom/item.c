// SPDX-License-Identifier: BSD-2-Clause
/* Reads the source item and writes the result, a few tiles at a time, through the app. */
#include <sodium.h>
#include <string.h>

#include "cipher.h"
#include "darkroom.h"

#define TILES_AT_ONCE 9
#define HISTORY ((struct nonce){ .is_history = 1 })

static uint8_t
	tiles[TILES_AT_ONCE * (3 * DARKROOM_TILE * DARKROOM_TILE + TAG_SIZE)];
static size_t tiles_used;
static uint8_t box_public[32], box_private[32];

const uint8_t *box_key(void)
{
	if (sodium_is_zero(box_public, sizeof(box_public))) {
		rm_module_derive_key(box_private, "darkroom box");
		crypto_scalarmult_base(box_public, box_private);
	}
	return box_public;
}

void copy_pixels(uint8_t *to, struct darkroom_rect target, const uint8_t *from,
		 struct darkroom_rect source)
{
	const int32_t left = MAX(target.x, source.x),
		      top = MAX(target.y, source.y);
	const int32_t right =
		MIN(target.x + target.width, source.x + source.width);
	const int32_t bottom =
		MIN(target.y + target.height, source.y + source.height);

	to += 3 * ((top - target.y) * target.width + left - target.x);
	from += 3 * ((top - source.y) * source.width + left - source.x);
	for (int32_t y = top; y < bottom;
	     y++, to += 3 * target.width, from += 3 * source.width)
		memcpy(to, from, 3U * (right - left));
}

static uint32_t tiles_in(uint32_t pixels)
{
	return (pixels + DARKROOM_TILE - 1) / DARKROOM_TILE;
}

static struct darkroom_rect tile_at(const struct item *item, uint32_t column,
				    uint32_t row)
{
	const uint32_t x = column * DARKROOM_TILE, y = row * DARKROOM_TILE;

	return (struct darkroom_rect){
		(int32_t)x, (int32_t)y,
		(int32_t)MIN(item->header.width - x, DARKROOM_TILE),
		(int32_t)MIN(item->header.height - y, DARKROOM_TILE)
	};
}

/* Where a tile starts in the file. The column may be one past the last. */
static uint32_t offset_of(const struct item *item, uint32_t column,
			  uint32_t row)
{
	const uint32_t width = item->header.width;
	const uint32_t pixels = row * DARKROOM_TILE * width +
				MIN(column * DARKROOM_TILE, width) *
					tile_at(item, 0, row).height;

	return sizeof(item->header) + 3 * pixels +
	       (row * tiles_in(width) + column) * TAG_SIZE;
}

static uint32_t history_offset(const struct item *item)
{
	return offset_of(item, tiles_in(item->header.width),
			 tiles_in(item->header.height) - 1);
}

static bool fetch(struct job *job, uint32_t offset, void *to, size_t size)
{
	struct rm_call_out call = {
		DARKROOM_READ, { offset }, .in = to, .in_size = size
	};

	return (!rm_module_call_out(&call) && call.in_size == size) ||
	       fail(job, DARKROOM_BAD_ITEM, 0);
}

static bool store(struct job *job, uint32_t offset, const void *from,
		  size_t size)
{
	struct rm_call_out call = {
		DARKROOM_WRITE, { offset }, from, .out_size = size
	};
	const enum rushmore_status status = rm_module_call_out(&call);

	return !status || fail(job, DARKROOM_NOT_STORED, status);
}

static void derive(struct item *item, const uint8_t key[32])
{
	const uint8_t *header = (const uint8_t *)&item->header;

	crypto_hash_sha256(item->id, header, sizeof(item->header));
	crypto_generichash((uint8_t *)&item->keys, sizeof(item->keys), header,
			   sizeof(item->header), key, 32);
}

bool open_source(struct job *job)
{
	struct item *item = &job->source;
	const struct darkroom_header *header = &item->header;

	if (!fetch(job, 0, &item->header, sizeof(*header)))
		return false;
	if (header->magic != DARKROOM_ITEM_MAGIC ||
	    header->version != DARKROOM_VERSION ||
	    !is_allowed(header->width, header->height))
		return fail(job, DARKROOM_BAD_ITEM, 0);
	if (crypto_box_seal_open(job->key, header->key, sizeof(header->key),
				 box_key(), box_private))
		return fail(job, DARKROOM_NOT_OURS, 0);
	derive(item, job->key);
	return fetch(job, history_offset(item), job->history.bytes,
		     sizeof(job->history.bytes)) &&
	       (cipher_open(job->history.bytes, DARKROOM_HISTORY_SIZE,
			    item->keys.content, HISTORY) ||
		fail(job, DARKROOM_BAD_ITEM, 0));
}

/* Those of one row, from the first column up to the second. */
static bool read_tiles(struct job *job, uint32_t row, uint32_t column,
		       uint32_t end, struct darkroom_rect rect, uint8_t *to)
{
	const struct item *item = &job->source;
	const uint32_t start = offset_of(item, column, row),
		       size = offset_of(item, end, row) - start;

	tiles_used = MAX(tiles_used, size);
	if (!fetch(job, start, tiles, size))
		return false;
	for (uint8_t *next = tiles; column < end; column++) {
		const struct darkroom_rect tile = tile_at(item, column, row);
		const size_t bytes = 3U * tile.width * tile.height;

		if (!cipher_open(next, bytes, item->keys.content,
				 (struct nonce){ column, row, 0 }))
			return fail(job, DARKROOM_BAD_ITEM, 0);
		copy_pixels(to, rect, next, tile);
		next += bytes + TAG_SIZE;
	}
	return true;
}

bool read_pixels(struct job *job, struct darkroom_rect rect, uint8_t *to)
{
	const uint32_t end = tiles_in(rect.x + rect.width);

	for (uint32_t row = rect.y / DARKROOM_TILE;
	     row < tiles_in(rect.y + rect.height); row++)
		for (uint32_t column = rect.x / DARKROOM_TILE; column < end;
		     column += TILES_AT_ONCE)
			if (!read_tiles(job, row, column,
					MIN(column + TILES_AT_ONCE, end), rect,
					to))
				return false;
	return true;
}

/* A fresh salt gives it fresh keys, so no nonce is used twice. */
bool begin_result(struct job *job)
{
	struct darkroom_header *header = &job->result.header;

	*header = job->source.header;
	header->width = job->sizes[job->request.step_count].width;
	header->height = job->sizes[job->request.step_count].height;
	rm_module_random(header->salt, sizeof(header->salt));
	derive(&job->result, job->key);
	return store(job, 0, header, sizeof(*header));
}

_Static_assert(BLOCK_SIDE / DARKROOM_TILE <= TILES_AT_ONCE,
	       "a block's row goes at once");

bool write_pixels(struct job *job, struct darkroom_rect block,
		  const uint8_t *from)
{
	const struct item *item = &job->result;
	const uint32_t first = block.x / DARKROOM_TILE;

	for (uint32_t row = block.y / DARKROOM_TILE;
	     row < tiles_in(block.y + block.height); row++) {
		size_t size = 0;

		for (uint32_t column = first;
		     column < tiles_in(block.x + block.width); column++) {
			const struct darkroom_rect tile =
				tile_at(item, column, row);
			const size_t bytes = 3U * tile.width * tile.height;

			copy_pixels(tiles + size, tile, from, block);
			cipher_seal(tiles + size, bytes, item->keys.content,
				    (struct nonce){ column, row, 0 });
			size += bytes + TAG_SIZE;
		}
		if (!store(job, offset_of(item, first, row), tiles, size))
			return false;
	}
	return true;
}

bool end_result(struct job *job)
{
	cipher_seal(job->history.bytes, DARKROOM_HISTORY_SIZE,
		    job->result.keys.content, HISTORY);
	memcpy(job->outcome.item, job->result.id, sizeof(job->outcome.item));
	return store(job, history_offset(&job->result), job->history.bytes,
		     sizeof(job->history.bytes));
}

void wipe_tiles(void)
{
	rm_wipe(tiles, tiles_used);
	tiles_used = 0;
}
