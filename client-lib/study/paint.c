// SPDX-License-Identifier: BSD-2-Clause
/*
 * Paints a look, a row at a time: two rows of tiles are mixed into a line, and that is
 * resampled and windowed. Values are filtered before the window, as on a workstation.
 */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "axes.h"
#include "rows.h"
#include "tiles.h"

#define TILE RM_STUDY_TILE
#define MAX_SIDE RM_CONTENT_MAX_SIDE
#define MAX_TILES (RUSHMORE__LINE / TILE + 2)
/* The level is the finest in which a pixel of the target spans no more than this. */
#define WIDEST_STEP 1.6
#define QUICK_STRIPES 6
/* With more tiles missing than this, a whole coarser level is cheaper, and looks better. */
#define MOST_STAND_INS 24
#define FARTHEST 1e9
#define ONE_LEVEL 0x1000000

/* For each of the target's columns or rows that shows the picture, a place in 128ths of the level. */
struct samples {
	int first, count;
	uint32_t least, most; /* of the level's pixels that they take */
	uint32_t at[MAX_SIDE + RUSHMORE__GROUP];
};

struct band {
	uint32_t number; /* of the row of tiles */
	const uint8_t *tiles[MAX_TILES];
};

struct painter {
	struct rushmore__level level;
	struct rushmore__axes axes;
	struct rushmore__tone tone;
	bool is_colour, may_stand_in;
	struct samples across, down;
	struct band bands[2]; /* an even one and an odd one */
	struct rushmore__group groups[MAX_SIDE / RUSHMORE__GROUP];
	uint32_t starts[MAX_SIDE / RUSHMORE__GROUP];
	union {
		uint16_t codes[RUSHMORE__LINE];
		uint8_t planes[3 * RUSHMORE__LINE];
	} line;
};

static double clamp(double value, double least, double most)
{
	return value > least ? (value < most ? value : most) : least;
}

static void sample(struct samples *samples, struct rushmore__axis axis,
		   int length, uint32_t side, unsigned int level)
{
	const double scale = ldexp(RUSHMORE__WHOLE, -(int)level);
	const uint32_t last = (side - 1) >> level;

	samples->count = 0;
	for (int i = 0; i < length; i++) {
		const double place = axis.origin + (i + 0.5) * axis.step;

		if (place < 0 || place >= side)
			continue;
		if (!samples->count)
			samples->first = i;
		samples->at[samples->count++] = (uint32_t)clamp(
			place * scale - RUSHMORE__WHOLE / 2.0 + 0.5, 0,
			last * RUSHMORE__WHOLE);
	}
	if (samples->count) {
		const uint32_t one = samples->at[0],
			       other = samples->at[samples->count - 1];

		samples->least = MIN(one, other) / RUSHMORE__WHOLE;
		samples->most = howmany(MAX(one, other), RUSHMORE__WHOLE);
	}
}

static void make_groups(struct painter *painter)
{
	struct samples *across = &painter->across;

	for (int i = across->count; i % RUSHMORE__GROUP; i++)
		across->at[i] = across->at[i - 1];
	for (int group = 0; group * RUSHMORE__GROUP < across->count; group++) {
		const uint32_t *at = &across->at[group * RUSHMORE__GROUP];
		const uint32_t start =
			MIN(at[0], at[RUSHMORE__GROUP - 1]) / RUSHMORE__WHOLE;

		painter->starts[group] = start - across->least;
		for (size_t i = 0; i < RUSHMORE__GROUP; i++)
			painter->groups[group].taps[i] = rushmore__tap_at(
				at[i] / RUSHMORE__WHOLE - start,
				at[i] % RUSHMORE__WHOLE, painter->is_colour);
	}
}

/* The window's ends are codes, and may lie beyond all that there are. */
static struct rushmore__tone tone_of(double low, double high, bool inverts)
{
	struct rushmore__tone tone;
	double first, per_code;

	low = round(clamp(low, -FARTHEST, FARTHEST));
	high = fmax(round(clamp(high, -FARTHEST, FARTHEST)), low + 1);
	first = clamp(low, 0, UINT16_MAX);
	per_code = (double)UINT8_MAX * ONE_LEVEL / (high - low);
	tone.low = (uint16_t)first;
	tone.span = (uint16_t)(clamp(high, 0, UINT16_MAX) - first);
	tone.factor = (uint32_t)ceil(per_code);
	tone.bias =
		(uint32_t)ceil(clamp(first - low, 0, high - low) * per_code) +
		ONE_LEVEL / 2;
	if (inverts) {
		tone.factor = -tone.factor;
		tone.bias = ~tone.bias;
	}
	return tone;
}

static void choose_tone(struct painter *painter,
			const struct rushmore__image *image,
			const struct rushmore_look *look)
{
	const struct rm_study_frame *record = &image->record;
	const bool is_own = !look->window_low && !look->window_high;
	const bool inverts = look->invert != !!(image->series->record.flags &
						RM_SERIES_INVERTED);
	const double low = is_own ? record->window_low : look->window_low;
	const double high = is_own ? record->window_high : look->window_high;
	const double zero = record->intercept / record->slope;

	if (is_own && record->flags & RM_FRAME_CURVED) {
		painter->level.offset += image->series->pyramid_size;
		painter->tone = tone_of(0, UINT16_MAX, inverts);
	} else {
		painter->tone = tone_of(low / record->slope - zero,
					high / record->slope - zero, inverts);
	}
}

static void choose_level(struct painter *painter,
			 const struct rushmore_look *look)
{
	struct rushmore__level *level = &painter->level;

	level->is_turned = painter->axes.is_turned;
	while (!rushmore__is_coarsest(level) &&
	       ldexp(look->zoom, (int)level->number) * WIDEST_STEP < 1)
		*level = rushmore__coarser(*level);
}

static void plan(struct painter *painter, const struct rushmore_target *target)
{
	const struct rushmore__level *level = &painter->level;
	const uint32_t width = level->series->width,
		       height = level->series->height;

	sample(&painter->across, painter->axes.across, target->width,
	       level->is_turned ? height : width, level->number);
	sample(&painter->down, painter->axes.down, target->height,
	       level->is_turned ? width : height, level->number);
	if (!painter->across.count)
		painter->down.count = 0;
}

/* The tiles that the target shows, in a level that is this many above the painter's. */
static struct rushmore__tiles tiles_of(const struct painter *painter,
				       unsigned int above)
{
	const struct samples *x =
		painter->level.is_turned ? &painter->down : &painter->across;
	const struct samples *y =
		painter->level.is_turned ? &painter->across : &painter->down;

	return (struct rushmore__tiles){ x->least / TILE >> above,
					 x->most / TILE >> above,
					 y->least / TILE >> above,
					 y->most / TILE >> above };
}

/* Stand-ins need the coarsest level, so that is paid for first. */
static enum rushmore_status load(struct painter *painter, bool *is_sharp)
{
	struct rushmore__level top = painter->level;
	enum rushmore_status status = RUSHMORE_OK;
	int budget = INT_MAX;

	while (!rushmore__is_coarsest(&top))
		top = rushmore__coarser(top);
	if (is_sharp) {
		status = rushmore__load_tiles(
			&top,
			tiles_of(painter, top.number - painter->level.number),
			&budget);
		budget = MAX(QUICK_STRIPES - (INT_MAX - budget), 0);
	}
	status = status ?:
			  rushmore__load_tiles(&painter->level,
					       tiles_of(painter, 0), &budget);
	painter->may_stand_in = budget < 0;
	if (is_sharp)
		*is_sharp = budget >= 0;
	return status;
}

static void settle_for_coarser(struct painter *painter,
			       const struct rushmore_target *target)
{
	const unsigned int wanted = painter->level.number;
	struct rushmore__level level = painter->level;

	while (!rushmore__is_coarsest(&level) &&
	       rushmore__lacks_over(&level,
				    tiles_of(painter, level.number - wanted),
				    MOST_STAND_INS))
		level = rushmore__coarser(level);
	painter->level = level;
	if (level.number != wanted)
		plan(painter, target);
}

static enum rushmore_status get_band(struct painter *painter, uint32_t row,
				     const struct band **found)
{
	const uint32_t number = row / TILE,
		       first = painter->across.least / TILE;
	const bool is_turned = painter->level.is_turned;
	struct band *band = &painter->bands[number % 2];
	enum rushmore_status status = RUSHMORE_OK;

	for (uint32_t i = first; band->number != number && !status &&
				 i <= painter->across.most / TILE;
	     i++)
		status = rushmore__get_tile(
			&painter->level, is_turned ? number : i,
			is_turned ? i : number, painter->may_stand_in,
			&band->tiles[i - first]);
	band->number = number;
	*found = band;
	return status;
}

static enum rushmore_status mix_line(struct painter *painter, uint32_t place)
{
	const uint32_t weight = place % RUSHMORE__WHOLE,
		       row = place / RUSHMORE__WHOLE, next = row + !!weight;
	const uint32_t count = painter->across.most - painter->across.least + 1;
	const struct band *upper, *lower;
	const enum rushmore_status status =
		get_band(painter, row, &upper) ?:
						 get_band(painter, next, &lower);
	uint32_t x = painter->across.least % TILE;

	if (status)
		return status;
	for (uint32_t done = 0, i = 0, part; done < count;
	     done += part, i++, x = 0) {
		const uint32_t above = row % TILE * TILE + x,
			       below = next % TILE * TILE + x;
		const void *a = upper->tiles[i], *b = lower->tiles[i];

		part = MIN(TILE - x, count - done);
		if (!painter->is_colour) {
			rushmore__mix_codes(painter->line.codes + done,
					    (const uint16_t *)a + above,
					    (const uint16_t *)b + below, weight,
					    part);
			continue;
		}
		for (size_t plane = 0; plane < 3; plane++)
			rushmore__mix_bytes(
				painter->line.planes + plane * RUSHMORE__LINE +
					done,
				(const uint8_t *)a + plane * RUSHMORE__PLANE +
					above,
				(const uint8_t *)b + plane * RUSHMORE__PLANE +
					below,
				weight, part);
	}
	return RUSHMORE_OK;
}

static void show_groups(const struct painter *painter, uint32_t *to,
			size_t first, size_t count)
{
	const struct rushmore__columns columns = { count,
						   painter->groups + first,
						   painter->starts + first };

	if (painter->is_colour)
		rushmore__show_colours(to, painter->line.planes, columns,
				       &painter->tone);
	else
		rushmore__show_codes(to, painter->line.codes, columns,
				     &painter->tone);
}

static void show_line(const struct painter *painter, uint32_t *row, int width)
{
	const int first = painter->across.first, count = painter->across.count;
	const size_t whole = count / RUSHMORE__GROUP,
		     rest = count % RUSHMORE__GROUP;
	uint32_t last[RUSHMORE__GROUP];

	rushmore__blacken(row, first);
	show_groups(painter, row + first, 0, whole);
	if (rest) {
		show_groups(painter, last, whole, 1);
		memcpy(row + first + count - rest, last, rest * sizeof(*row));
	}
	rushmore__blacken(row + first + count, width - first - count);
}

static enum rushmore_status paint(struct painter *painter,
				  const struct rushmore_target *target)
{
	const struct samples *down = &painter->down;
	enum rushmore_status status = RUSHMORE_OK;

	make_groups(painter);
	painter->bands[0].number = painter->bands[1].number = UINT32_MAX;
	for (int y = 0; y < target->height && !status; y++) {
		uint32_t *row = target->pixels + (ptrdiff_t)y * target->stride;

		if (y < down->first || y >= down->first + down->count)
			rushmore__blacken(row, target->width);
		else if (!(status = mix_line(painter,
					     down->at[y - down->first])))
			show_line(painter, row, target->width);
	}
	return status;
}

static bool is_in_range(const struct rushmore_look *look,
			const struct rushmore_series *series)
{
	return look->zoom >= series->least_zoom &&
	       look->zoom <= RUSHMORE_MAX_STUDY_ZOOM &&
	       fabs(look->centre.x) < FARTHEST &&
	       fabs(look->centre.y) < FARTHEST && look->rotation < 360 &&
	       !(look->rotation % 90) &&
	       (look->window_low < look->window_high ||
		(!look->window_low && !look->window_high));
}

enum rushmore_status rushmore_study_paint(struct rushmore_study *study,
					  const struct rushmore_look *look,
					  const struct rushmore_target *target,
					  bool *is_sharp)
{
	struct rushmore__image image;
	struct painter *painter;
	enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &image);

	if (status || !is_in_range(look, &image.series->info))
		return status ?: RUSHMORE_E_BAD_VIEW;
	if (MIN(target->width, target->height) < 1 ||
	    MAX(target->width, target->height) > MAX_SIDE ||
	    target->stride < target->width)
		return RUSHMORE_E_BAD_ARGUMENT;
	if (!(painter = calloc(1, sizeof(*painter))))
		return RUSHMORE_E_NO_MEMORY;
	if (is_sharp)
		*is_sharp = true;
	painter->level = rushmore__finest_level(study, &image);
	painter->axes = rushmore__axes_of(&image.series->info, look, target);
	painter->is_colour = image.series->info.is_colour;
	choose_tone(painter, &image, look);
	choose_level(painter, look);
	plan(painter, target);
	if (painter->down.count)
		status = load(painter, is_sharp);
	if (painter->may_stand_in)
		settle_for_coarser(painter, target);
	status = status ?: paint(painter, target);
	free(painter);
	return status;
}
