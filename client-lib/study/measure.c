// SPDX-License-Identifier: BSD-2-Clause
/* Lengths, angles and the values in a region. */
#include <limits.h>
#include <math.h>
#include <sys/param.h>

#include "tiles.h"

#define TILE RM_STUDY_TILE

struct ellipse {
	struct rushmore_place centre, radius;
};

struct sums {
	uint64_t count, left_out, codes, squares;
};

static bool is_calibrated(const struct rushmore__image *image,
			  struct rushmore_place place)
{
	const struct rm_study_frame *record = &image->record;
	const struct rushmore_series *series = &image->series->info;
	const double x = fmin(fmax(place.x, 0), series->width),
		     y = fmin(fmax(place.y, 0), series->height);

	return record->spacing_across > 0 && record->spacing_down > 0 &&
	       x >= record->left && x <= record->right &&
	       y >= record->top_row && y <= record->bottom;
}

enum rushmore_status rushmore_study_length(struct rushmore_study *study,
					   const struct rushmore_look *look,
					   const struct rushmore_place ends[2],
					   double *length,
					   enum rushmore_unit *unit)
{
	const double across = ends[1].x - ends[0].x,
		     down = ends[1].y - ends[0].y;
	struct rushmore__image image;
	const enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &image);

	*length = hypot(across, down);
	*unit = RUSHMORE_PIXELS;
	if (status || !is_calibrated(&image, ends[0]) ||
	    !is_calibrated(&image, ends[1]))
		return status;
	*length = hypot(across * image.record.spacing_across,
			down * image.record.spacing_down);
	*unit = image.record.flags & RM_FRAME_AT_DETECTOR ?
			RUSHMORE_DETECTOR_MILLIMETRES :
			RUSHMORE_MILLIMETRES;
	return RUSHMORE_OK;
}

double rushmore_angle(const struct rushmore_series *series,
		      const struct rushmore_place places[3])
{
	const struct rushmore_place one = { places[0].x - places[1].x,
					    (places[0].y - places[1].y) *
						    series->aspect };
	const struct rushmore_place other = { places[2].x - places[1].x,
					      (places[2].y - places[1].y) *
						      series->aspect };

	return atan2(fabs(one.x * other.y - one.y * other.x),
		     one.x * other.x + one.y * other.y) *
	       180 / M_PI;
}

/* The pixels, from `*first` up to `*end`, whose centres are within `reach` of the place. */
static void span(double place, double reach, uint32_t side, uint32_t *first,
		 uint32_t *end)
{
	*first = (uint32_t)fmin(fmax(ceil(place - reach - 0.5), 0), side);
	*end = (uint32_t)fmin(fmax(floor(place + reach + 0.5), 0), side);
}

static void add_run(struct sums *sums, const uint16_t *codes, uint32_t count,
		    const struct rm_study_frame *record)
{
	const bool is_covered = record->flags & RM_FRAME_COVERED;

	for (uint32_t i = 0; i < count; i++) {
		if (is_covered && (!codes[i] || codes[i] == record->top)) {
			sums->left_out++;
			continue;
		}
		sums->count++;
		sums->codes += codes[i];
		sums->squares += (uint64_t)codes[i] * codes[i];
	}
}

static enum rushmore_status add_row(struct sums *sums,
				    const struct rushmore__level *level,
				    const struct rm_study_frame *record,
				    struct ellipse ellipse, uint32_t y)
{
	const double rise = (y + 0.5 - ellipse.centre.y) / ellipse.radius.y;
	uint32_t x, end;

	span(ellipse.centre.x,
	     ellipse.radius.x * sqrt(fmax(1 - rise * rise, 0)), level->width,
	     &x, &end);
	for (uint32_t part; x < end; x += part) {
		const uint8_t *tile;
		const enum rushmore_status status = rushmore__get_tile(
			level, x / TILE, y / TILE, false, &tile);

		if (status)
			return status;
		part = MIN(TILE - x % TILE, end - x);
		add_run(sums,
			(const uint16_t *)(const void *)tile + y % TILE * TILE +
				x % TILE,
			part, record);
	}
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_study_region(
	struct rushmore_study *study, const struct rushmore_look *look,
	const struct rushmore_place corners[2], struct rushmore_region *region)
{
	const struct ellipse ellipse = {
		{ (corners[0].x + corners[1].x) / 2,
		  (corners[0].y + corners[1].y) / 2 },
		{ fabs(corners[0].x - corners[1].x) / 2,
		  fabs(corners[0].y - corners[1].y) / 2 },
	};
	struct rushmore__image image;
	struct rushmore__level level;
	struct sums sums = { 0 };
	enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &image);
	uint32_t y, end;
	double mean;

	*region = (struct rushmore_region){ 0 };
	if (status || image.series->info.is_colour)
		return status ?: RUSHMORE_E_WRONG_KIND;
	level = rushmore__finest_level(study, &image);
	for (span(ellipse.centre.y, ellipse.radius.y, level.height, &y, &end);
	     y < end && !status; y++)
		status = add_row(&sums, &level, &image.record, ellipse, y);
	region->left_out = (unsigned int)MIN(sums.left_out, UINT_MAX);
	if (status || !sums.count)
		return status;
	mean = (double)sums.codes / (double)sums.count;
	region->count = (unsigned int)MIN(sums.count, UINT_MAX);
	region->mean = mean * image.record.slope + image.record.intercept;
	region->deviation =
		sqrt(fmax((double)sums.squares / (double)sums.count -
				  mean * mean,
			  0)) *
		image.record.slope;
	return RUSHMORE_OK;
}
