/* SPDX-License-Identifier: BSD-2-Clause */
/* A pyramid's tiles. In memory each has whole rows, of which an edge tile fills only part. */
#ifndef RUSHMORE__STUDY_TILES_H
#define RUSHMORE__STUDY_TILES_H

#include "study.h"

struct rushmore__level {
	struct rushmore_study *study;
	const struct rm_study_series *series;
	bool is_turned; /* each tile is wanted with its rows and columns swapped */
	unsigned int number;
	uint32_t width, height;
	uint64_t offset;
};

/* In a level's tiles. Both ends are included. */
struct rushmore__tiles {
	uint32_t left, right, top, bottom;
};

uint64_t rushmore__pyramid_size(const struct rm_study_series *series);
struct rushmore__level
rushmore__finest_level(struct rushmore_study *study,
		       const struct rushmore__image *image);
struct rushmore__level rushmore__coarser(struct rushmore__level level);

static inline bool rushmore__is_coarsest(const struct rushmore__level *level)
{
	return level->number + 1 >= level->series->level_count;
}

/* Whether more than that many of them are not at hand. */
bool rushmore__lacks_over(const struct rushmore__level *level,
			  struct rushmore__tiles tiles, int most);

/*
 * Decrypts those that are not at hand, in the order of the file, until about `*budget`
 * stripes have been read. That is left negative if any was passed over.
 */
enum rushmore_status rushmore__load_tiles(const struct rushmore__level *level,
					  struct rushmore__tiles tiles,
					  int *budget);

/* The bytes last until some hundreds of other tiles have been used. */
enum rushmore_status rushmore__get_tile(const struct rushmore__level *level,
					uint32_t column, uint32_t row,
					bool may_stand_in,
					const uint8_t **bytes);

#endif
