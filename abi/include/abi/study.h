/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A study: one patient's pictures at full resolution, with what a viewer must say about
 * them. It is little-endian, and no privileged code reads it.
 *
 * It is sealed as readable RM_FORMAT_DATA of RM_STUDY_WIDTH by RM_STUDY_HEIGHT, so a frame
 * is one stripe, and it has at least two, as no other data has. In a file it stands alone,
 * or follows content of plain frames for the same recipient, with a key and a grant of its
 * own. Each offset below counts from its first plain byte, where its head is.
 *
 * A picture is a *pyramid* of levels. Each level is half the last in both sides, rounded
 * up, and is cut into tiles of RM_STUDY_TILE a side. The whole tiles come first, in rows.
 * Then come the narrow ones at the right from the top, and then the short ones at the
 * bottom from the left. A grey tile is rows of uint16_t *codes*, and a colour tile is
 * planes of red, green and blue bytes. A level of RM_STUDY_ALIGNED bytes or more is padded
 * to whole stripes, and so is a pyramid that has one, so that a grey tile is one stripe.
 */
#ifndef ABI_STUDY_H
#define ABI_STUDY_H

#include <stdint.h>

#define RM_STUDY_MAGIC 0x59534d52 /* "RMSY" */
#define RM_STUDY_VERSION 1
#define RM_STUDY_WIDTH 2048
#define RM_STUDY_HEIGHT 16

#define RM_STUDY_TILE 128
#define RM_STUDY_ALIGNED 0x20000
#define RM_STUDY_TOP_SIDE \
	512 /* the last level is the first to fit in this, with square pixels */
#define RM_STUDY_MAX_SIDE 0x100000
#define RM_STUDY_MAX_LEVELS 24
#define RM_STUDY_MAX_SERIES 1024
#define RM_STUDY_PRESETS 6
#define RM_STUDY_THUMBNAIL_WIDTH 120
#define RM_STUDY_THUMBNAIL_HEIGHT 84
#define RM_STUDY_MAX_LABEL 1024 /* a side */
#define RM_STUDY_MAX_TEXT 4096

/* Text that the sealer has set: a byte of ink for each pixel, and then the UTF-8. */
struct rm_study_label {
	uint64_t offset;
	uint16_t width, height;
	uint32_t text_size;
};

/* Each array of char is UTF-8, padded with at least one NUL. A date is YYYY-MM-DD. */
struct rm_study_subject {
	struct rm_study_label name, id, description;
	char born[12], date[12], sex[4], modality[12];
};

/* The plain frames beside it hold other numbers than the file's own values. */
#define RM_STUDY_RESCALED 1

struct rm_study_head {
	uint32_t magic, version;
	uint32_t series_count;
	uint16_t left_out; /* series that the sealer could not read */
	uint16_t flags;
	uint64_t series;
	struct rm_study_subject subject;
	struct rm_study_label caption;
};

struct rm_study_preset {
	double level, width;
	char name[24];
};

#define RM_SERIES_COLOUR 1
#define RM_SERIES_INVERTED 2 /* the lowest value is white */
/* A second pyramid follows each frame's, of its values through the file's own curve. */
#define RM_SERIES_CURVED 4
#define RM_SERIES_PAGES 8
#define RM_SERIES_SHRUNK 16

struct rm_study_series {
	uint64_t pixels; /* each frame's pyramids */
	uint64_t frames; /* a struct rm_study_frame for each */
	uint64_t thumbnail; /* rows of red, green and blue bytes */
	double aspect; /* a pixel's height over its width */
	uint32_t width, height, level_count;
	uint32_t frame_count,
		slice_count; /* frame = time * slice_count + slice */
	uint32_t flags;
	uint32_t
		space; /* series that share this, unless it is 0, share their depths */
	int32_t number;
	struct rm_study_label description;
	char modality[12], date[12], units[12];
	uint32_t preset_count;
	struct rm_study_preset presets[RM_STUDY_PRESETS];
};

#define RM_FRAME_LOSSY 1
#define RM_FRAME_AT_DETECTOR 2 /* its spacing is not that in the patient */
#define RM_FRAME_COVERED \
	4 /* the codes 0 and `top` are padding or marks, and not values */
#define RM_FRAME_CURVED 8 /* by default it is shown from its second pyramid */

struct rm_study_frame {
	double slope, intercept; /* value = code * slope + intercept */
	double window_low, window_high;
	double spacing_across,
		spacing_down; /* in millimetres; 0 if not known */
	uint32_t left, top_row, right,
		bottom; /* the pixels that the spacing holds for */
	float normal[3], depth; /* in the patient; a zero normal if not known */
	uint32_t duration_us; /* 0 if the file has no timing */
	uint32_t flags;
	uint32_t top;
	uint32_t
		window_step; /* what DICOM's width adds to window_high - window_low */
	char rightward[4], downward[4]; /* of L R A P H F, the main one first */
	char view[24]; /* such as "L CC" */
};

#define RM_WORKLIST_MAGIC 0x4c574d52 /* "RMWL" */
#define RM_WORKLIST_VERSION 1
#define RM_WORKLIST_ROWS 8
#define RM_WORKLIST_SECONDS 600 /* its grant's time */

struct rm_worklist_row {
	char item[64];
	struct rm_study_subject
		subject; /* all zero if the app may have only its frames */
	uint32_t series_count, zero;
};

/* One page of what a service has granted, as readable data. Its labels follow it. */
struct rm_worklist {
	uint32_t magic, version;
	uint32_t total, count;
	struct rm_worklist_row rows[RM_WORKLIST_ROWS];
};

/* Asks a service for a study's sealed stripes. It goes in the clear, so it names no item. */
#define RM_STUDY_MAX_RUN 32

struct rm_stripes_request {
	uint8_t content[32];
	uint32_t first, count;
};

_Static_assert(sizeof(struct rm_study_head) == 128, "no padding");
_Static_assert(sizeof(struct rm_study_series) == 360, "no padding");
_Static_assert(sizeof(struct rm_study_frame) == 128, "no padding");
_Static_assert(sizeof(struct rm_worklist_row) == 160, "no padding");

#endif
