/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Studies: one patient's pictures at full resolution, in real units, with what a viewer
 * must say about them. The library paints them in the app's own memory, so the app must
 * be shielded, and signed with --read and --draw.
 *
 *	struct rushmore_target target = { pixels, 1280, 800, 1280 };
 *	struct rushmore_look look = { 0 };
 *
 *	rushmore_open_part(rm, "ct.rsm", RUSHMORE_STUDY, &content);
 *	rushmore_study_new(content, &study);
 *	rushmore_study_fit(study, &look, &target);
 *	look.window_low = -160;
 *	look.window_high = 240;
 *	rushmore_study_paint(study, &look, &target, NULL);
 *
 * Use a study from one thread at a time. It keeps at most 22 MiB of tiles, whatever its
 * size. Errors are as in rushmore.h. Any call that reads may give those of rushmore_read(),
 * or RUSHMORE_E_BAD_STUDY; a series or frame that is not there is RUSHMORE_E_NO_FRAME.
 */
#ifndef RUSHMORE_STUDY_H
#define RUSHMORE_STUDY_H

#include <rushmore.h>

#ifdef __cplusplus
extern "C" {
#endif

struct rushmore_study;

/* Opening */

/*
 * A file or an item holds frames, which the secure world paints, or a study, or both. If it
 * lacks the part that is asked for, or the app may not have that, the app gets the other.
 */
enum rushmore_part {
	RUSHMORE_FRAMES,
	RUSHMORE_STUDY,
	/* The study only if it has a caption, which a view of the frames would turn or fade. */
	RUSHMORE_STUDY_IF_CAPTIONED,
	/* Also if the frames' stored values are not the real ones. */
	RUSHMORE_STUDY_IF_RESCALED,
};

/* As rushmore_open() and rushmore_fetch(). A study is downloaded as it is read. */
enum rushmore_status rushmore_open_part(struct rushmore *rm, const char *path,
					enum rushmore_part part,
					struct rushmore_content **content);
enum rushmore_status rushmore_fetch_part(struct rushmore *rm, const char *url,
					 const char *item,
					 enum rushmore_part part,
					 struct rushmore_content **content);

/*
 * RUSHMORE_E_WRONG_KIND unless the content's info says `is_study`. Keep the content open
 * until the study is freed. To have a service log that it was seen, rushmore_tell() it anything.
 */
enum rushmore_status rushmore_study_new(struct rushmore_content *content,
					struct rushmore_study **study);
/* NULL is ignored. */
void rushmore_study_free(struct rushmore_study *study);

/* What it says. Text is UTF-8, empty if the source had none, and a date is YYYY-MM-DD. */

/* A line in any script, which the sealer has set. It lasts as long as what it came from. */
struct rushmore_label {
	const char *text;
	const uint8_t *ink; /* rows, from 0 to 255 */
	int width, height;
};

struct rushmore_subject {
	struct rushmore_label name, id, description;
	char born[12], date[12], sex[4], modality[12];
};

struct rushmore_study_info {
	struct rushmore_subject subject;
	struct rushmore_label caption;
	unsigned int series_count;
	unsigned int left_out; /* series that the sealer could not read */
};

#define RUSHMORE_MAX_PRESETS 6

struct rushmore_preset {
	double level, width;
	char name[24];
};

struct rushmore_series {
	unsigned int width, height;
	double aspect; /* a pixel's height over its width */
	unsigned int frame_count;
	unsigned int slice_count; /* frame = time * slice_count + slice */
	double least_zoom; /* at which it is at most 256 pixels a side */
	bool is_colour, is_document;
	bool is_shrunk; /* it was sealed with --fit */
	int number;
	struct rushmore_label description;
	char modality[12], date[12];
	char units[12]; /* of its values, such as "HU" */
	unsigned int preset_count;
	struct rushmore_preset presets[RUSHMORE_MAX_PRESETS];
};

struct rushmore_image {
	double window_low, window_high; /* its own, in real units */
	double window_step; /* DICOM's width is window_high - window_low + this */
	bool has_curve; /* by default it is shown through that, and not the window */
	bool is_lossy;
	bool has_depth;
	double depth; /* along its normal, in millimetres */
	uint32_t duration_us; /* 0 if the source had no timing */
	char view[24]; /* such as "L CC" */
};

const struct rushmore_study_info *
rushmore_study_get_info(const struct rushmore_study *study);
/* Valid until the study is freed. */
enum rushmore_status
rushmore_study_get_series(struct rushmore_study *study, unsigned int number,
			  const struct rushmore_series **series);

/* Looking */

/* A place in a picture, in its pixels. The top left one spans 0 to 1 both ways. */
struct rushmore_place {
	double x, y;
};

#define RUSHMORE_MAX_STUDY_ZOOM 1024

/* It is mirrored, then rotated; windowed, then inverted. Out of range is RUSHMORE_E_BAD_VIEW. */
struct rushmore_look {
	unsigned int series, frame;
	struct rushmore_place centre; /* what is in the middle of the target */
	double zoom; /* the panel's pixels to the shorter side of one of its own */
	unsigned int rotation; /* clockwise: 0, 90, 180 or 270 */
	bool mirror, invert;
	/* The real values shown as black and as white. 0, 0 is the image's own. */
	double window_low, window_high;
};

/* Part of a canvas, at most 2048 a side. `stride` is the pixels from one row to the next. */
struct rushmore_target {
	uint32_t *pixels;
	int width, height, stride;
};

enum rushmore_status rushmore_study_get_image(struct rushmore_study *study,
					      const struct rushmore_look *look,
					      struct rushmore_image *image);

/* Sets the centre and the zoom that show all of it. */
enum rushmore_status rushmore_study_fit(struct rushmore_study *study,
					struct rushmore_look *look,
					const struct rushmore_target *target);

/*
 * Fills the target, with black around the picture, and decrypts only the tiles that it shows.
 * It filters bilinearly, but at a zoom of 1 shows square pixels as they are.
 *
 * With `is_sharp`, it decrypts only a few, enlarges coarser ones in place of the rest, and
 * says whether it had them all. That suits a finger that is moving.
 */
enum rushmore_status rushmore_study_paint(struct rushmore_study *study,
					  const struct rushmore_look *look,
					  const struct rushmore_target *target,
					  bool *is_sharp);

#define RUSHMORE_THUMBNAIL_WIDTH 120
#define RUSHMORE_THUMBNAIL_HEIGHT 84

/* These two paint at x, y of the target, and are cut at its edges. */
enum rushmore_status rushmore_study_paint_thumbnail(
	struct rushmore_study *study, unsigned int series,
	const struct rushmore_target *target, int x, int y);
void rushmore_paint_label(const struct rushmore_label *label, uint32_t ink,
			  const struct rushmore_target *target, int x, int y);

/* Between a place in the target and the place in the picture that is shown there. */
struct rushmore_place rushmore_to_picture(const struct rushmore_series *series,
					  const struct rushmore_look *look,
					  const struct rushmore_target *target,
					  struct rushmore_place place);
struct rushmore_place rushmore_to_target(const struct rushmore_series *series,
					 const struct rushmore_look *look,
					 const struct rushmore_target *target,
					 struct rushmore_place place);

/* The sides of the patient at the target's edges, of L R A P H F. Empty if not known. */
struct rushmore_sides {
	char left[4], right[4], top[4], bottom[4];
};

enum rushmore_status rushmore_study_get_sides(struct rushmore_study *study,
					      const struct rushmore_look *look,
					      struct rushmore_sides *sides);

/*
 * Moves `other` to its slice that is nearest in the patient to the one in `look`.
 * RUSHMORE_E_WRONG_KIND unless the two are parallel, and in the same coordinates.
 */
enum rushmore_status rushmore_study_match(struct rushmore_study *study,
					  const struct rushmore_look *look,
					  struct rushmore_look *other);

/* Measuring. Of the look, only the series and the frame count. */

enum rushmore_unit {
	RUSHMORE_PIXELS, /* the source has no spacing, or none for that part */
	RUSHMORE_MILLIMETRES,
	RUSHMORE_DETECTOR_MILLIMETRES, /* a radiograph magnifies the patient */
};

enum rushmore_status rushmore_study_length(struct rushmore_study *study,
					   const struct rushmore_look *look,
					   const struct rushmore_place ends[2],
					   double *length,
					   enum rushmore_unit *unit);

/* In degrees, at the second of the places. */
double rushmore_angle(const struct rushmore_series *series,
		      const struct rushmore_place places[3]);

struct rushmore_region {
	unsigned int count;
	unsigned int left_out; /* padding, and what the scanner drew over */
	double mean, deviation; /* in real units, and of the whole population */
};

/*
 * Of the pixels whose centres are in the ellipse that fills those corners, at full
 * resolution. RUSHMORE_E_WRONG_KIND for colour.
 */
enum rushmore_status rushmore_study_region(
	struct rushmore_study *study, const struct rushmore_look *look,
	const struct rushmore_place corners[2], struct rushmore_region *region);

/* A service's worklist */

#define RUSHMORE_WORKLIST_ROWS 8

struct rushmore_worklist {
	unsigned int total, count; /* in all, and on this page */
	struct {
		char item[64];
		struct rushmore_subject subject;
		unsigned int
			series_count; /* 0 if the app may have only its frames */
	} rows[RUSHMORE_WORKLIST_ROWS];
};

#define RUSHMORE_WORKLIST_SECONDS 600

/*
 * A page, from 0, of what is granted to this app on this device, with the latest grant
 * first. It comes under a grant of its own, so the process is ended RUSHMORE_WORKLIST_SECONDS
 * later. Errors are also as in <rushmore/service.h>.
 */
enum rushmore_status rushmore_fetch_worklist(struct rushmore *rm,
					     const char *url, unsigned int page,
					     struct rushmore_worklist **list);
/* NULL is ignored. */
void rushmore_worklist_free(struct rushmore_worklist *list);

#ifdef __cplusplus
}
#endif

#endif
