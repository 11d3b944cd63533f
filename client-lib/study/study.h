/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of a study's reader share. abi/study.h has the format. */
#ifndef RUSHMORE__STUDY_STUDY_H
#define RUSHMORE__STUDY_STUDY_H

#include <abi/content.h>
#include <abi/study.h>
#include <rushmore/study.h>

#include "cache.h"

struct rushmore__series {
	struct rushmore_series info;
	struct rm_study_series record;
	uint64_t pyramid_size;
};

struct rushmore_study {
	struct rushmore_content *content;
	struct rushmore_study_info info;
	struct rm_study_head head;
	struct rushmore__series
		*series[RM_STUDY_MAX_SERIES]; /* NULL until asked for */
	struct rushmore__cache cache;
};

/* One frame of one series. */
struct rushmore__image {
	const struct rushmore__series *series;
	struct rm_study_frame record;
	uint64_t pyramid; /* where its first one is */
};

/* All of the bytes, or E_BAD_STUDY. */
enum rushmore_status rushmore__read_all(struct rushmore_content *content,
					uint64_t offset, void *out,
					size_t size);
enum rushmore_status rushmore__find_image(struct rushmore_study *study,
					  unsigned int series,
					  unsigned int frame,
					  struct rushmore__image *image);

/* labels.c. Free what these have loaded even if they fail. */
enum rushmore_status rushmore__load_label(struct rushmore_content *content,
					  const struct rm_study_label *record,
					  struct rushmore_label *label);
enum rushmore_status
rushmore__load_subject(struct rushmore_content *content,
		       const struct rm_study_subject *record,
		       struct rushmore_subject *subject);
void rushmore__free_label(struct rushmore_label *label);
void rushmore__free_subject(struct rushmore_subject *subject);

/* Between arrays of one size. The copy always ends in a NUL. */
#define RUSHMORE__COPY_TEXT(to, from)                                   \
	do {                                                            \
		_Static_assert(sizeof(to) == sizeof(from), "one size"); \
		memcpy(to, from, sizeof(to) - 1);                       \
		(to)[sizeof(to) - 1] = '\0';                            \
	} while (0)

#endif
