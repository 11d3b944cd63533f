/* SPDX-License-Identifier: BSD-2-Clause */
/* The painter's inner loops, in NEON. Weights are in 128ths. */
#ifndef RUSHMORE__STUDY_ROWS_H
#define RUSHMORE__STUDY_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RUSHMORE__WHOLE 128
#define RUSHMORE__GROUP 8
/* A group's pixels come from this many of a line's, which is why it can shrink by only a half. */
#define RUSHMORE__REACH 16
#define RUSHMORE__LINE (2 * 2048 + 4 * RUSHMORE__REACH)

/* Where eight pixels come from. */
struct rushmore__group {
	struct rushmore__tap {
		uint8_t near, far, near_weight, far_weight;
	} taps[RUSHMORE__GROUP];
};

/* For a pixel that lies `weight` of the way from that index to the next. */
struct rushmore__tap rushmore__tap_at(unsigned int index, unsigned int weight,
				      bool is_colour);

struct rushmore__columns {
	size_t count; /* of groups */
	const struct rushmore__group *groups;
	const uint32_t *starts; /* in the line, of each group's indexes */
};

/* level = (min(max(code - low, 0), span) * factor + bias) >> 24, in 32 bits */
struct rushmore__tone {
	uint16_t low, span;
	uint32_t factor, bias;
};

/* These two go `weight` of the way from one row to the next, and up to 15 past the count. */
void rushmore__mix_codes(uint16_t *line, const uint16_t *upper,
			 const uint16_t *lower, unsigned int weight,
			 size_t count);
void rushmore__mix_bytes(uint8_t *line, const uint8_t *upper,
			 const uint8_t *lower, unsigned int weight,
			 size_t count);

/* These two resample a line, which in colour is three planes, and write whole groups. */
void rushmore__show_codes(uint32_t *to, const uint16_t *line,
			  struct rushmore__columns columns,
			  const struct rushmore__tone *tone);
void rushmore__show_colours(uint32_t *to, const uint8_t *line,
			    struct rushmore__columns columns,
			    const struct rushmore__tone *tone);

/* In a quarter of the instructions that memset() takes. */
void rushmore__blacken(uint32_t *to, size_t count);

/* These two fill a tile's plane from a quarter of another. */
void rushmore__double_codes(uint16_t *to, const uint16_t *from);
void rushmore__double_bytes(uint8_t *to, const uint8_t *from);

#endif
