/* SPDX-License-Identifier: BSD-2-Clause */
/* The module darkroom. Whatever comes from its app, or from a transform, is hostile. */
#ifndef DARKROOM_DARKROOM_H
#define DARKROOM_DARKROOM_H

#include <rushmore/transform.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* The result is made in squares of this side, so that an ordinary chain fits. */
#define BLOCK_SIDE (8 * DARKROOM_TILE)

struct item {
	struct darkroom_header header;
	uint8_t id[32];
	struct {
		uint32_t content[8];
		uint8_t requests[32];
	} keys;
};

union history {
	struct {
		struct darkroom_history head;
		/* The signature takes the place of the step after the last. */
		struct darkroom_step steps[DARKROOM_MAX_STEPS + 1];
	};
	uint8_t bytes[DARKROOM_HISTORY_SIZE + 16];
};

struct job {
	uint8_t key[32]; /* the client's */
	struct item source, result;
	struct darkroom_request request;
	struct darkroom_size
		sizes[DARKROOM_MAX_CHAIN + 1]; /* before each step, and after */
	union history history;
	struct darkroom_outcome outcome;
};

/* Every function that returns false has called this. */
static inline bool fail(struct job *job, enum darkroom_problem problem,
			enum rushmore_status cause)
{
	job->outcome.problem = problem;
	job->outcome.status = cause;
	return false;
}

static inline bool is_allowed(int64_t width, int64_t height)
{
	return MIN(width, height) > 0 &&
	       MAX(width, height) <= DARKROOM_MAX_SIDE &&
	       width * height <= DARKROOM_MAX_PIXELS;
}

/* Copies the part that they have in common. */
void copy_pixels(uint8_t *to, struct darkroom_rect target, const uint8_t *from,
		 struct darkroom_rect source);

/* item.c */
const uint8_t *box_key(void);
bool open_source(struct job *job);
bool read_pixels(struct job *job, struct darkroom_rect rect, uint8_t *to);
bool begin_result(struct job *job);
/* The block starts at a tile's corner, and ends at one's or at the picture's edge. */
bool write_pixels(struct job *job, struct darkroom_rect block,
		  const uint8_t *from);
bool end_result(struct job *job);
void wipe_tiles(void);

/* history.c */
bool check_history(struct job *job);
void extend_history(struct job *job);

/* chain.c */
bool measure_chain(struct job *job);
/* That part of the result, of at most BLOCK_SIDE squared pixels, or NULL. */
const uint8_t *render(struct job *job, struct darkroom_rect block);
void end_chain(const struct job *job);

#endif
