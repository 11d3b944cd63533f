// SPDX-License-Identifier: BSD-2-Clause
/* Reads a study's records, and checks each before anything uses it. */
#include "study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tiles.h"

#define MOST_ASPECT 1e4

_Static_assert(RUSHMORE_MAX_PRESETS == RM_STUDY_PRESETS &&
		       sizeof(struct rushmore_preset) ==
			       sizeof(struct rm_study_preset) &&
		       RUSHMORE_THUMBNAIL_WIDTH == RM_STUDY_THUMBNAIL_WIDTH &&
		       RUSHMORE_THUMBNAIL_HEIGHT == RM_STUDY_THUMBNAIL_HEIGHT,
	       "they are the same");

enum rushmore_status rushmore__read_all(struct rushmore_content *content,
					uint64_t offset, void *out, size_t size)
{
	size_t got;
	const enum rushmore_status status =
		rushmore_read(content, offset, out, size, &got);

	return status ?: got < size ? RUSHMORE_E_BAD_STUDY : RUSHMORE_OK;
}

static enum rushmore_status get_page(struct rushmore_study *study,
				     uint64_t offset, const uint8_t **bytes)
{
	const uint64_t key = rushmore__key(offset, RUSHMORE__PAGE);
	struct rushmore__block *block =
		rushmore__find_block(&study->cache, key);
	enum rushmore_status status = RUSHMORE_OK;

	if (!block) {
		if (!(block = rushmore__new_block(&study->cache, key)))
			return RUSHMORE_E_NO_MEMORY;
		status = rushmore__read_all(study->content, offset,
					    block->bytes, RM_STRIPE_SIZE);
		block->key = status ? 0 : key;
	}
	*bytes = block->bytes;
	return status;
}

/* Through the cache, since its neighbours are wanted next. */
static enum rushmore_status read_record(struct rushmore_study *study,
					uint64_t offset, void *out, size_t size)
{
	if (offset >= rushmore_get_info(study->content)->size)
		return RUSHMORE_E_BAD_STUDY;
	for (size_t done = 0, part; done < size; done += part) {
		const size_t at = (offset + done) % RM_STRIPE_SIZE;
		const uint8_t *page;
		const enum rushmore_status status =
			get_page(study, offset + done - at, &page);

		if (status)
			return status;
		part = MIN(size - done, RM_STRIPE_SIZE - at);
		memcpy((uint8_t *)out + done, page + at, part);
	}
	return RUSHMORE_OK;
}

static enum rushmore_status load_head(struct rushmore_study *study)
{
	struct rm_study_head *head = &study->head;
	const enum rushmore_status status =
		rushmore__read_all(study->content, 0, head, sizeof(*head));

	if (status)
		return status;
	if (head->magic != RM_STUDY_MAGIC ||
	    head->version != RM_STUDY_VERSION ||
	    head->series_count - 1 >= RM_STUDY_MAX_SERIES)
		return RUSHMORE_E_BAD_STUDY;
	study->info.series_count = head->series_count;
	study->info.left_out = head->left_out;
	return rushmore__load_subject(study->content, &head->subject, &study->info.subject) ?:
	       rushmore__load_label(study->content, &head->caption, &study->info.caption);
}

enum rushmore_status rushmore_study_new(struct rushmore_content *content,
					struct rushmore_study **study)
{
	enum rushmore_status status;

	*study = NULL;
	if (!rushmore_get_info(content)->is_study)
		return RUSHMORE_E_WRONG_KIND;
	if (!(*study = calloc(1, sizeof(**study))))
		return RUSHMORE_E_NO_MEMORY;
	(*study)->content = content;
	status = load_head(*study);
	if (status) {
		rushmore_study_free(*study);
		*study = NULL;
	}
	return status;
}

static void free_series(struct rushmore__series *series)
{
	if (series)
		rushmore__free_label(&series->info.description);
	free(series);
}

void rushmore_study_free(struct rushmore_study *study)
{
	if (!study)
		return;
	for (size_t i = 0; i < study->info.series_count; i++)
		free_series(study->series[i]);
	rushmore__free_subject(&study->info.subject);
	rushmore__free_label(&study->info.caption);
	rushmore__empty_cache(&study->cache);
	free(study);
}

const struct rushmore_study_info *
rushmore_study_get_info(const struct rushmore_study *study)
{
	return &study->info;
}

static bool is_sound(const struct rm_study_series *record)
{
	return record->width - 1 < RM_STUDY_MAX_SIDE &&
	       record->height - 1 < RM_STUDY_MAX_SIDE &&
	       record->level_count - 1 < RM_STUDY_MAX_LEVELS &&
	       record->aspect >= 1 / MOST_ASPECT &&
	       record->aspect <= MOST_ASPECT &&
	       record->frame_count - 1 < INT32_MAX && record->slice_count &&
	       !(record->frame_count % record->slice_count) &&
	       record->preset_count <= RM_STUDY_PRESETS;
}

static void describe(struct rushmore__series *series)
{
	const struct rm_study_series *record = &series->record;
	struct rushmore_series *info = &series->info;

	*info = (struct rushmore_series){
		.width = record->width,
		.height = record->height,
		.aspect = record->aspect,
		.frame_count = record->frame_count,
		.slice_count = record->slice_count,
		.least_zoom = ldexp(1, -(int)record->level_count),
		.is_colour = record->flags & RM_SERIES_COLOUR,
		.is_document = record->flags & RM_SERIES_PAGES,
		.is_shrunk = record->flags & RM_SERIES_SHRUNK,
		.number = record->number,
		.preset_count = record->preset_count,
	};
	RUSHMORE__COPY_TEXT(info->modality, record->modality);
	RUSHMORE__COPY_TEXT(info->date, record->date);
	RUSHMORE__COPY_TEXT(info->units, record->units);
	for (size_t i = 0; i < record->preset_count; i++) {
		info->presets[i].level = record->presets[i].level;
		info->presets[i].width = record->presets[i].width;
		RUSHMORE__COPY_TEXT(info->presets[i].name,
				    record->presets[i].name);
	}
	series->pyramid_size = rushmore__pyramid_size(record);
}

static enum rushmore_status load_series(struct rushmore_study *study,
					unsigned int number,
					struct rushmore__series *series)
{
	struct rm_study_series *record = &series->record;
	const enum rushmore_status status = read_record(
		study, study->head.series + number * sizeof(*record), record,
		sizeof(*record));

	if (status || !is_sound(record))
		return status ?: RUSHMORE_E_BAD_STUDY;
	describe(series);
	return rushmore__load_label(study->content, &record->description,
				    &series->info.description);
}

enum rushmore_status
rushmore_study_get_series(struct rushmore_study *study, unsigned int number,
			  const struct rushmore_series **series)
{
	*series = NULL;
	if (number >= study->info.series_count)
		return RUSHMORE_E_NO_FRAME;
	if (!study->series[number]) {
		struct rushmore__series *made = calloc(1, sizeof(*made));
		const enum rushmore_status status =
			made ? load_series(study, number, made) :
			       RUSHMORE_E_NO_MEMORY;

		if (status) {
			free_series(made);
			return status;
		}
		study->series[number] = made;
	}
	*series = &study->series[number]->info;
	return RUSHMORE_OK;
}

enum rushmore_status rushmore__find_image(struct rushmore_study *study,
					  unsigned int series,
					  unsigned int frame,
					  struct rushmore__image *image)
{
	struct rm_study_frame *record = &image->record;
	const struct rm_study_series *whole;
	const struct rushmore_series *info;
	enum rushmore_status status =
		rushmore_study_get_series(study, series, &info);

	if (status || frame >= info->frame_count)
		return status ?: RUSHMORE_E_NO_FRAME;
	image->series = study->series[series];
	whole = &image->series->record;
	image->pyramid = whole->pixels +
			 frame * image->series->pyramid_size *
				 (whole->flags & RM_SERIES_CURVED ? 2 : 1);
	status = read_record(study,
			     whole->frames + (uint64_t)frame * sizeof(*record),
			     record, sizeof(*record));
	if (status)
		return status;
	return record->slope > 0 && isfinite(record->slope) &&
			       isfinite(record->intercept) &&
			       record->window_low < record->window_high ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_STUDY;
}

enum rushmore_status rushmore_study_get_image(struct rushmore_study *study,
					      const struct rushmore_look *look,
					      struct rushmore_image *image)
{
	struct rushmore__image found;
	const struct rm_study_frame *record = &found.record;
	const enum rushmore_status status =
		rushmore__find_image(study, look->series, look->frame, &found);

	*image = (struct rushmore_image){ 0 };
	if (status)
		return status;
	*image = (struct rushmore_image){
		.window_low = record->window_low,
		.window_high = record->window_high,
		.window_step = record->window_step,
		.has_curve = record->flags & RM_FRAME_CURVED,
		.is_lossy = record->flags & RM_FRAME_LOSSY,
		.has_depth = record->normal[0] || record->normal[1] ||
			     record->normal[2],
		.depth = record->depth,
		.duration_us = record->duration_us,
	};
	RUSHMORE__COPY_TEXT(image->view, record->view);
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_study_paint_thumbnail(
	struct rushmore_study *study, unsigned int series,
	const struct rushmore_target *target, int x, int y)
{
	uint8_t rgb[RM_STUDY_THUMBNAIL_WIDTH][3];
	const struct rushmore_series *info;
	enum rushmore_status status =
		rushmore_study_get_series(study, series, &info);

	for (int row = MAX(-y, 0);
	     !status &&
	     row < MIN(RM_STUDY_THUMBNAIL_HEIGHT, target->height - y);
	     row++) {
		uint32_t *to = target->pixels + (y + row) * target->stride;

		status = read_record(study,
				     study->series[series]->record.thumbnail +
					     row * sizeof(rgb),
				     rgb, sizeof(rgb));
		for (int i = MAX(-x, 0);
		     !status &&
		     i < MIN(RM_STUDY_THUMBNAIL_WIDTH, target->width - x);
		     i++)
			to[x + i] =
				rgb[i][0] << 16 | rgb[i][1] << 8 | rgb[i][2];
	}
	return status;
}
