/* SPDX-License-Identifier: BSD-2-Clause */
/* The device's word on what it has shown: little-endian, with no padding. */
#ifndef ABI_RECEIPT_H
#define ABI_RECEIPT_H

#include <abi/commands.h>

#define RM_RECEIPT_MAGIC 0x43524d52 /* "RMRC" */
#define RM_RECEIPT_VERSION 3

/* An unbroken time in one struct rm_view, with the same part uncovered. */
struct rm_receipt_view {
	int16_t x, y;
	uint16_t window_low, window_high;
	uint8_t zoom, quarter_turns;
	uint16_t flags;
	uint32_t pixels; /* on the panel, and under no other surface */
	uint32_t frame; /* the last that it showed */
	uint32_t ms;
};

/*
 * What the panel has scanned out under one grant, whose id stands for the app
 * and the device. Times are good to one refresh. The signature is the receipt
 * key's, in Ed25519, and its message is the SHA-256 of all that comes before it.
 */
struct rm_receipt {
	uint32_t magic;
	uint16_t version;
	uint8_t is_still_up;
	uint8_t is_shielded; /* the app, as RM_CLAIM_SHIELDED says */
	uint8_t grant[32];
	uint8_t content[RM_DIGEST_SIZE];
	uint64_t age_ms; /* from the hello until this receipt */
	uint32_t shown_ms; /* for which any of it was on the panel */
	uint16_t frames; /* different ones; at least 1 */
	uint16_t views; /* how many such times there were */
	uint32_t lowest_frame, highest_frame;
	struct rm_receipt_view longest;
	uint8_t signature[64];
};

_Static_assert(sizeof(struct rm_receipt) == RM_RECEIPT_SIZE, "no padding");

#endif
