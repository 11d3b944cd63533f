/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The default service's commands and their arguments, little-endian. Each runs
 * the function of the same name in abi/display.h, which lists its errors.
 */
#ifndef ABI_COMMANDS_H
#define ABI_COMMANDS_H

#include <abi/content.h>
#include <abi/panel.h>
#include <abi/rights.h>
#include <stdint.h>

#define RM_MAX_OPEN_CONTENTS 32
#define RM_MAX_ZOOM 16
#define RM_RECEIPT_SIZE 184
#define RM_MESSAGE_SIZE 80
/* In longer content, a receipt counts frames that are this far apart as one. */
#define RM_RECEIPT_EXACT_FRAMES 4096

#define RM_VIEW_MIRROR 1
#define RM_VIEW_INVERT 2
#define RM_VIEW_GREY 4

/*
 * Where and how a surface shows its frame. The frame is mirrored left to right,
 * turned, then zoomed; its values are made grey, windowed, then inverted.
 */
struct rm_view {
	int32_t x, y; /* the top left corner, on the panel or off it */
	int32_t z; /* higher is in front; of equals, the later to get there */
	uint16_t window_low, window_high; /* 0, 0 means the content's own */
	uint8_t zoom; /* from 1 */
	uint8_t quarter_turns; /* clockwise, 0 to 3 */
	uint16_t flags;
};

struct rm_frame_id {
	uint8_t content[RM_DIGEST_SIZE];
	uint32_t number;
};

/* Leaves the flip to a later command, so that several surfaces share one. */
#define RM_FLIP_LATER 1

struct rm_decrypt_args {
	uint32_t surface;
	struct rm_frame_id frame;
	uint32_t first_stripe, stripe_count;
};

struct rm_display_args {
	uint32_t surface;
	struct rm_frame_id frame;
	struct rm_view view;
	uint32_t flags;
};

struct rm_arrange_args {
	uint32_t surface;
	struct rm_view view;
};

#define RM_MAX_DAMAGE 16

struct rm_draw_args {
	uint32_t surface;
	/* In the app's private memory: rows of 0xXXRRGGBB words, with no gap. */
	uint32_t address;
	uint16_t width, height; /* 1 to RM_CONTENT_MAX_SIDE */
	struct rm_view view; /* which only places it */
	/* What has changed since the last time. None means all of it. */
	uint32_t damage_count;
	struct rm_damage {
		uint16_t x, y, width, height;
	} damage[RM_MAX_DAMAGE];
};

struct rm_plain_args {
	/* In the app's private memory, on pages that it has written to. */
	uint32_t address;
	struct rm_frame_id frame;
	uint32_t stripe;
};

struct rm_data_args {
	uint32_t surface;
	struct rm_frame_id frame;
	uint32_t offset, address, size; /* the address is the module's */
};

struct rm_pixels_args {
	uint32_t surface;
	uint32_t address; /* the module's */
	uint16_t width, height;
	struct rm_view view;
};

enum rm_command {
	/*
	 * args: the content's digest. payload: struct rm_content_preamble.
	 * result: its header, which Linux could have changed in the caller's copy
	 */
	RM_OPEN = 1,
	/* args: the content's digest */
	RM_CLOSE = 2,
	/* args: struct rm_decrypt_args. payload: those sealed stripes */
	RM_DECRYPT = 3,
	/* args: struct rm_display_args */
	RM_DISPLAY = 4,
	/* args: struct rm_display_args. payload: the sealed frame */
	RM_DECRYPT_AND_DISPLAY = 5,
	/* args: struct rm_arrange_args */
	RM_ARRANGE = 6,
	/* args: the surface, a uint32_t */
	RM_REMOVE = 7,
	RM_FLIP = 8,
	RM_SYNC = 9,
	/* Of abi/fetch.h. args: struct rm_hello_args. result: struct rm_fetch_hello */
	RM_FETCH_HELLO = 10,
	/* args: struct rm_fetch_challenge. result: struct rm_fetch_evidence */
	RM_FETCH_ATTEST = 11,
	/* args: struct rm_accept_args. result: the content's digest */
	RM_FETCH_ACCEPT = 12,
	/* args: the content's digest. result: milliseconds, a uint64_t */
	RM_TIME_LEFT = 13,
	/* args: the content's digest. result: struct rm_receipt */
	RM_SIGN_RECEIPT = 14,
	/* args: struct rm_draw_args */
	RM_DRAW = 15,
	/* args: struct rm_plain_args. payload: that sealed stripe */
	RM_READ_PLAIN = 16,
	/* From here only a module may ask. args: the content's digest. result: its header */
	RM_GET_HEADER = 17,
	/* args: struct rm_data_args */
	RM_READ_DATA = 18,
	/* args: struct rm_pixels_args */
	RM_SHOW_PIXELS = 19,
	/*
	 * An app's again, after RM_FETCH_ACCEPT. args: the address of RM_MESSAGE_SIZE bytes
	 * in one private page, a uint32_t. result: struct rm_fetch_message
	 */
	RM_FETCH_TELL = 20,
	/* args: struct rm_fetch_reply. result: its message */
	RM_FETCH_HEAR = 21,
};

_Static_assert(sizeof(struct rm_decrypt_args) == 48, "no padding");
_Static_assert(sizeof(struct rm_display_args) == 64, "no padding");
_Static_assert(sizeof(struct rm_draw_args) == 164, "no padding");
_Static_assert(sizeof(struct rm_arrange_args) == 24, "no padding");

#endif
