// SPDX-License-Identifier: BSD-2-Clause
#include "tiles.h"

#include <string.h>
#include <sys/param.h>

#include "rows.h"

#define TILE RM_STUDY_TILE

struct tile {
	uint64_t offset;
	uint32_t width, height, size;
};

static bool is_colour(const struct rm_study_series *series)
{
	return series->flags & RM_SERIES_COLOUR;
}

static uint64_t bytes_for(const struct rm_study_series *series, uint64_t pixels)
{
	return pixels * (is_colour(series) ? 3 : sizeof(uint16_t));
}

static uint64_t padded(uint64_t size)
{
	return size < RM_STUDY_ALIGNED ? size : roundup(size, RM_STRIPE_SIZE);
}

struct rushmore__level
rushmore__finest_level(struct rushmore_study *study,
		       const struct rushmore__image *image)
{
	const struct rm_study_series *series = &image->series->record;

	return (struct rushmore__level){ study, series, .width = series->width,
					 .height = series->height,
					 .offset = image->pyramid };
}

struct rushmore__level rushmore__coarser(struct rushmore__level level)
{
	level.offset += padded(
		bytes_for(level.series, (uint64_t)level.width * level.height));
	level.width = howmany(level.width, 2);
	level.height = howmany(level.height, 2);
	level.number++;
	return level;
}

uint64_t rushmore__pyramid_size(const struct rm_study_series *series)
{
	struct rushmore__level level = { .series = series,
					 .width = series->width,
					 .height = series->height };
	const bool is_aligned =
		rushmore__coarser(level).offset >= RM_STUDY_ALIGNED;

	while (level.number < series->level_count)
		level = rushmore__coarser(level);
	return is_aligned ? padded(level.offset) : level.offset;
}

static struct tile locate(const struct rushmore__level *level, uint32_t column,
			  uint32_t row)
{
	const uint64_t x = column * TILE, y = row * TILE;
	const uint64_t right = level->width - level->width % TILE;
	const uint64_t bottom = level->height - level->height % TILE;
	struct tile tile = { .width = MIN(level->width - x, TILE),
			     .height = MIN(level->height - y, TILE) };
	const uint64_t before =
		y == bottom ? bottom * level->width + x * tile.height :
		x == right  ? bottom * right + y * tile.width :
			      y * right + x * TILE;

	tile.offset = level->offset + bytes_for(level->series, before);
	tile.size = (uint32_t)bytes_for(level->series,
					(uint64_t)tile.width * tile.height);
	return tile;
}

static uint64_t key_of(const struct rushmore__level *level, struct tile tile)
{
	return rushmore__key(tile.offset, level->is_turned ?
						  RUSHMORE__TURNED_TILE :
						  RUSHMORE__TILE);
}

/* From the last row back, so that it works in place. */
static void spread(uint8_t *bytes, struct tile tile, bool is_planar)
{
	const size_t depth = is_planar ? 1 : sizeof(uint16_t);

	for (size_t plane = is_planar ? 3 : 1; plane--;)
		for (size_t row = tile.height; row--;)
			memmove(bytes + (plane * TILE + row) * TILE * depth,
				bytes + (plane * tile.height + row) *
						tile.width * depth,
				tile.width * depth);
}

#define TRANSPOSE(type, bytes)                                       \
	for (size_t y = 1; y < TILE; y++)                            \
		for (size_t x = 0; x < y; x++) {                     \
			type(*const square)[TILE] = (void *)(bytes); \
			const type kept = square[y][x];              \
                                                                     \
			square[y][x] = square[x][y];                 \
			square[x][y] = kept;                         \
		}

static void turn(uint8_t *bytes, bool is_planar)
{
	if (!is_planar)
		TRANSPOSE(uint16_t, bytes)
	for (size_t plane = 0; is_planar && plane < 3; plane++)
		TRANSPOSE(uint8_t, bytes + plane * RUSHMORE__PLANE)
}

/* `*block` is the tile's stand-in, or NULL. */
static enum rushmore_status decrypt(const struct rushmore__level *level,
				    struct tile tile,
				    struct rushmore__block **block)
{
	enum rushmore_status status;

	*block = *block ?:
			  rushmore__new_block(&level->study->cache,
					      key_of(level, tile));
	if (!*block)
		return RUSHMORE_E_NO_MEMORY;
	(*block)->is_stand_in = false;
	status = rushmore__read_all(level->study->content, tile.offset,
				    (*block)->bytes, tile.size);
	if (status) {
		(*block)->key = 0;
		return status;
	}
	if (tile.width < TILE || tile.height < TILE)
		spread((*block)->bytes, tile, is_colour(level->series));
	if (level->is_turned)
		turn((*block)->bytes, is_colour(level->series));
	return RUSHMORE_OK;
}

static int stripes_in(struct tile tile)
{
	return howmany((uint32_t)(tile.offset % RM_STRIPE_SIZE) + tile.size,
		       RM_STRIPE_SIZE);
}

/* As far as the wanted tiles follow one another in the file, and the budget goes. */
static void announce(const struct rushmore__level *level,
		     struct rushmore__tiles tiles, struct tile tile,
		     uint32_t row, int budget)
{
	const uint32_t whole_columns = level->width / TILE,
		       whole_rows = level->height / TILE;
	const bool is_wide = !tiles.left && tiles.right + 1 >= whole_columns;
	const uint32_t last_row = is_wide && row < whole_rows ?
					  MIN(tiles.bottom, whole_rows - 1) :
					  row;
	const uint32_t last_column =
		tile.width < TILE || tile.height < TILE ?
			tiles.right :
			MIN(tiles.right, whole_columns - 1);
	const struct tile last = locate(level, last_column, last_row);

	rushmore_will_read(level->study->content, tile.offset,
			   MIN(last.offset + last.size - tile.offset,
			       (uint64_t)budget * RM_STRIPE_SIZE));
}

static enum rushmore_status load_one(const struct rushmore__level *level,
				     struct rushmore__tiles tiles,
				     uint32_t column, uint32_t row, int *budget)
{
	const struct tile tile = locate(level, column, row);
	struct rushmore__block *block =
		rushmore__find_block(&level->study->cache, key_of(level, tile));

	if (block && !block->is_stand_in)
		return RUSHMORE_OK;
	if (*budget < stripes_in(tile)) {
		*budget = -1;
		return RUSHMORE_OK;
	}
	announce(level, tiles, tile, row, *budget);
	*budget -= stripes_in(tile);
	return decrypt(level, tile, &block);
}

enum rushmore_status rushmore__load_tiles(const struct rushmore__level *level,
					  struct rushmore__tiles tiles,
					  int *budget)
{
	const uint32_t narrow = level->width / TILE, low = level->height / TILE;
	enum rushmore_status status = RUSHMORE_OK;

	/* The whole tiles, then the narrow ones, then the short ones. */
	for (int kind = 0; kind < 3; kind++)
		for (uint32_t row = tiles.top; row <= tiles.bottom; row++)
			for (uint32_t column = tiles.left;
			     column <= tiles.right && !status && *budget >= 0;
			     column++)
				if (kind == (row == low ? 2 : column == narrow))
					status = load_one(level, tiles, column,
							  row, budget);
	return status;
}

bool rushmore__lacks_over(const struct rushmore__level *level,
			  struct rushmore__tiles tiles, int most)
{
	for (uint32_t row = tiles.top; row <= tiles.bottom; row++)
		for (uint32_t column = tiles.left; column <= tiles.right;
		     column++) {
			const struct rushmore__block *block =
				rushmore__find_block(
					&level->study->cache,
					key_of(level,
					       locate(level, column, row)));

			if ((!block || block->is_stand_in) && !most--)
				return true;
		}
	return false;
}

static void enlarge(const struct rushmore__level *level, uint32_t column,
		    uint32_t row, const uint8_t *coarser, uint8_t *bytes)
{
	const size_t x = (level->is_turned ? row : column) % 2 * TILE / 2;
	const size_t y = (level->is_turned ? column : row) % 2 * TILE / 2;

	if (!is_colour(level->series))
		rushmore__double_codes((void *)bytes,
				       (const uint16_t *)(const void *)coarser +
					       y * TILE + x);
	for (size_t plane = 0; is_colour(level->series) && plane < 3; plane++)
		rushmore__double_bytes(bytes + plane * RUSHMORE__PLANE,
				       coarser + plane * RUSHMORE__PLANE +
					       y * TILE + x);
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level */
enum rushmore_status rushmore__get_tile(const struct rushmore__level *level,
					uint32_t column, uint32_t row,
					bool may_stand_in,
					const uint8_t **bytes)
{
	const struct tile tile = locate(level, column, row);
	struct rushmore__cache *cache = &level->study->cache;
	struct rushmore__block *block =
		rushmore__find_block(cache, key_of(level, tile));
	enum rushmore_status status = RUSHMORE_OK;

	if (!block && may_stand_in && !rushmore__is_coarsest(level)) {
		const struct rushmore__level above = rushmore__coarser(*level);
		const uint8_t *coarser;

		status = rushmore__get_tile(&above, column / 2, row / 2, true,
					    &coarser);
		if (status ||
		    !(block = rushmore__new_block(cache, key_of(level, tile))))
			return status ?: RUSHMORE_E_NO_MEMORY;
		block->is_stand_in = true;
		enlarge(level, column, row, coarser, block->bytes);
	} else if (!block || (block->is_stand_in && !may_stand_in)) {
		status = decrypt(level, tile, &block);
	}
	*bytes = status ? NULL : block->bytes;
	return status;
}
