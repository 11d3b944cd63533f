// SPDX-License-Identifier: BSD-2-Clause
#include "axes.h"

#include <math.h>
#include <string.h>

#include "study.h"

#define PARALLEL 0.999

struct bearing {
	bool is_turned;
	int across,
		down; /* 1 if it runs with the picture's axis, and otherwise -1 */
};

static struct bearing bearing_of(const struct rushmore_look *look)
{
	const int mirror = look->mirror ? -1 : 1;
	const struct bearing turns[] = { { false, mirror, 1 },
					 { true, -1, mirror },
					 { false, -mirror, -1 },
					 { true, 1, -mirror } };

	return turns[look->rotation / 90 % 4];
}

/* A pixel's sides, of which the shorter is 1. */
static struct rushmore_place shape_of(const struct rushmore_series *series)
{
	return (struct rushmore_place){ fmax(1, 1 / series->aspect),
					fmax(1, series->aspect) };
}

static struct rushmore_place swapped_if(bool is_turned,
					struct rushmore_place place)
{
	return is_turned ? (struct rushmore_place){ place.y, place.x } : place;
}

/* At one to one, pixels lie on pixels, so that nothing is filtered. */
static struct rushmore__axis axis_of(double centre, double step, int length)
{
	const double origin = centre - step * length / 2;

	return (struct rushmore__axis){ fabs(step) == 1 ? round(origin) :
							  origin,
					step };
}

struct rushmore__axes rushmore__axes_of(const struct rushmore_series *series,
					const struct rushmore_look *look,
					const struct rushmore_target *target)
{
	const struct bearing bearing = bearing_of(look);
	const struct rushmore_place shape =
		swapped_if(bearing.is_turned, shape_of(series));
	const struct rushmore_place centre =
		swapped_if(bearing.is_turned, look->centre);

	return (struct rushmore__axes){
		bearing.is_turned,
		axis_of(centre.x, bearing.across / (look->zoom * shape.x),
			target->width),
		axis_of(centre.y, bearing.down / (look->zoom * shape.y),
			target->height),
	};
}

struct rushmore_place rushmore_to_picture(const struct rushmore_series *series,
					  const struct rushmore_look *look,
					  const struct rushmore_target *target,
					  struct rushmore_place place)
{
	const struct rushmore__axes axes =
		rushmore__axes_of(series, look, target);

	place.x = axes.across.origin + place.x * axes.across.step;
	place.y = axes.down.origin + place.y * axes.down.step;
	return swapped_if(axes.is_turned, place);
}

struct rushmore_place rushmore_to_target(const struct rushmore_series *series,
					 const struct rushmore_look *look,
					 const struct rushmore_target *target,
					 struct rushmore_place place)
{
	const struct rushmore__axes axes =
		rushmore__axes_of(series, look, target);

	place = swapped_if(axes.is_turned, place);
	return (struct rushmore_place){
		(place.x - axes.across.origin) / axes.across.step,
		(place.y - axes.down.origin) / axes.down.step
	};
}

enum rushmore_status rushmore_study_fit(struct rushmore_study *study,
					struct rushmore_look *look,
					const struct rushmore_target *target)
{
	const struct rushmore_series *series;
	const enum rushmore_status status =
		rushmore_study_get_series(study, look->series, &series);
	struct rushmore_place size;

	if (status)
		return status;
	size = shape_of(series);
	size = (struct rushmore_place){ size.x * series->width,
					size.y * series->height };
	size = swapped_if(bearing_of(look).is_turned, size);
	look->centre = (struct rushmore_place){ series->width / 2.0,
						series->height / 2.0 };
	look->zoom = fmin(target->width / size.x, target->height / size.y);
	look->zoom = fmin(fmax(look->zoom, series->least_zoom),
			  RUSHMORE_MAX_STUDY_ZOOM);
	return RUSHMORE_OK;
}

/* `letters` are those that the picture's axis leads to. */
static void name_ends(const char letters[4], int sign, char *start, char *end)
{
	static const char pairs[] = "LRAPHF";

	for (size_t i = 0; i < 3 && letters[i] && strchr(pairs, letters[i]);
	     i++) {
		const ptrdiff_t at = strchr(pairs, letters[i]) - pairs;

		end[i] = pairs[at ^ (sign < 0)];
		start[i] = pairs[at ^ (sign > 0)];
	}
}

enum rushmore_status rushmore_study_get_sides(struct rushmore_study *study,
					      const struct rushmore_look *look,
					      struct rushmore_sides *sides)
{
	const struct bearing bearing = bearing_of(look);
	struct rushmore__image image;
	const struct rm_study_frame *record = &image.record;
	const enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &image);

	*sides = (struct rushmore_sides){ 0 };
	if (status)
		return status;
	name_ends(bearing.is_turned ? record->downward : record->rightward,
		  bearing.across, sides->left, sides->right);
	name_ends(bearing.is_turned ? record->rightward : record->downward,
		  bearing.down, sides->top, sides->bottom);
	return RUSHMORE_OK;
}

/* A volume's slices are in rising order of depth. */
static enum rushmore_status find_depth(struct rushmore_study *study,
				       struct rushmore_look *look,
				       unsigned int slices, double depth)
{
	unsigned int low = look->frame - look->frame % slices,
		     end = low + slices;
	double best = INFINITY;

	while (low < end) {
		const unsigned int middle = low + (end - low) / 2;
		struct rushmore__image image;
		const enum rushmore_status status = rushmore__find_image(
			study, look->series, middle, &image);

		if (status)
			return status;
		if (fabs(image.record.depth - depth) < best) {
			best = fabs(image.record.depth - depth);
			look->frame = middle;
		}
		if (image.record.depth < depth)
			low = middle + 1;
		else
			end = middle;
	}
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_study_match(struct rushmore_study *study,
					  const struct rushmore_look *look,
					  struct rushmore_look *other)
{
	struct rushmore__image ours, theirs;
	const enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &ours) ?:
			rushmore__find_image(study, other->series, other->frame,
					     &theirs);
	double cosine = 0;

	if (status)
		return status;
	for (size_t i = 0; i < 3; i++)
		cosine += ours.record.normal[i] * theirs.record.normal[i];
	if (!ours.series->record.space ||
	    ours.series->record.space != theirs.series->record.space ||
	    theirs.series->info.slice_count == 1 || !(fabs(cosine) > PARALLEL))
		return RUSHMORE_E_WRONG_KIND;
	return find_depth(study, other, theirs.series->info.slice_count,
			  copysign(1, cosine) * ours.record.depth);
}
