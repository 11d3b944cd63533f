/* SPDX-License-Identifier: BSD-2-Clause */
/* What a content service and rushmore-confirm say to each other, little-endian. */
#ifndef RUSHMORE_CONFIRM_H
#define RUSHMORE_CONFIRM_H

#include <stdint.h>

#define CONFIRM_APP "rushmore-confirm"
#define CONFIRM_ITEM "confirm/next"
#define CONFIRM_MAGIC 0x46434d52 /* "RMCF" */
#define CONFIRM_VERSION 1

#define CONFIRM_MAX_TEXT 1024 /* bytes */
/* The text's box and its smallest type, in pixels. */
#define CONFIRM_BOX_WIDTH 928
#define CONFIRM_BOX_HEIGHT 352
#define CONFIRM_SMALLEST_TYPE 24
/* A touch counts once the whole prompt has been up, and uncovered, for this long. */
#define CONFIRM_MOMENT_MS 1000

/* The item, which is readable data. It has one size, whatever the text. */
struct confirm_prompt {
	uint32_t magic, version;
	uint32_t ms_left;
	uint8_t nonce[32];
	char text[CONFIRM_MAX_TEXT + 4]; /* UTF-8, padded with NULs */
};

enum confirm_choice {
	CONFIRM_APPROVED = 1,
	CONFIRM_DECLINED = 2,
	CONFIRM_TIMED_OUT = 3,
	CONFIRM_UNSHOWABLE = 4,
};

/* The app's message. The reply's first byte is whether it came in time to count. */
struct confirm_answer {
	uint32_t magic, version;
	uint32_t choice;
	uint32_t shown_ms; /* uncovered, before the touch */
	uint8_t nonce[32];
	uint8_t text_hash[32]; /* the SHA-256 of what the app painted */
};

#endif
