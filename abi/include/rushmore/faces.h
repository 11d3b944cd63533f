/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The module faces-labels, which labels an id from a sealed table, and that table's
 * format, little-endian. Its app needs 32 surfaces, and keeps surface 0.
 *
 * Every label of a table has one size, and an id that is not there gets a label
 * too. So no status, and no probing of where a label fits, depends on a row.
 */
#ifndef RUSHMORE_FACES_H
#define RUSHMORE_FACES_H

#include <stdint.h>

/* c3f0a7d4-1e62-4b59-b8a1-7d0e94c5362f */
#define FACES_UUID                                                          \
	{                                                                   \
		0xc3, 0xf0, 0xa7, 0xd4, 0x1e, 0x62, 0x4b, 0x59, 0xb8, 0xa1, \
			0x7d, 0x0e, 0x94, 0xc5, 0x36, 0x2f                  \
	}

#define FACES_MAX_LABELS 15
#define FACES_ID_SIZE 64
#define FACES_MAX_LINES 2
#define FACES_LINE_SIZE 96

#define FACES_TABLE_MAGIC 0x54464d52 /* "RMFT" */
#define FACES_TABLE_VERSION 1

/* UTF-8: `columns` characters a line, and then NULs if there is room. */
struct faces_text {
	char lines[FACES_MAX_LINES][FACES_LINE_SIZE];
};

/* A table is one RM_FORMAT_DATA frame: this, and then its rows. */
struct faces_header {
	uint32_t magic;
	uint16_t version;
	uint8_t columns, line_count;
	uint32_t
		row_count; /* with the rows of zeros that hide the true count */
	uint8_t zero[52];
	struct faces_text unknown;
};

struct faces_row {
	char id[FACES_ID_SIZE]; /* padded with NULs, and unlike any other */
	struct faces_text text;
};

struct faces_load_args {
	uint8_t table[32]; /* its digest */
	uint32_t size; /* its width times its height */
};

struct faces_size {
	int32_t width, height;
};

struct faces_place {
	uint32_t label; /* below FACES_MAX_LABELS */
	int32_t x, y; /* the top left corner */
};

struct faces_show_args {
	struct faces_place place;
	uint8_t table[32];
	char id[FACES_ID_SIZE];
};

/* A label that cannot be shown or moved is hidden. */
enum faces_command {
	/*
	 * args: struct faces_load_args. payload: the sealed file, which the app
	 * has open. result: the struct faces_size of every label.
	 * E_WRONG_KIND if it is not a table, E_UNKNOWN_FORMAT if a newer one.
	 */
	FACES_LOAD = 1,
	/* args: struct faces_show_args. E_INCOMPLETE if that is not loaded. */
	FACES_SHOW = 2,
	/* args: struct faces_place. E_NO_SURFACE if it is hidden. */
	FACES_MOVE = 3,
	/* args: the label, a uint32_t */
	FACES_HIDE = 4,
};

#ifndef __cplusplus
_Static_assert(sizeof(struct faces_header) == 256, "no padding");
_Static_assert(sizeof(struct faces_row) == 256, "no padding");
_Static_assert(sizeof(struct faces_show_args) == 108, "no padding");
#endif

#endif
