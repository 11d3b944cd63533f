/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Darkroom's formats, little-endian, and the calls of its module. An *item* is:
 *
 *	struct darkroom_header
 *	its tiles, in rows from the top left: RGB bytes, each tile with a 16-byte tag
 *	its history, in DARKROOM_HISTORY_SIZE bytes, and a tag
 *
 * Its id is the SHA-256 of its header. The client draws a key for an upload, and all
 * that is made from that upload shares it. BLAKE2b-512 of the header, keyed with that,
 * gives the item's own two keys. The first is for ChaCha20-Poly1305, with the nonce
 * (column, row, 0) for a tile and (0, 0, 1) for the history. The second is for requests.
 */
#ifndef RUSHMORE_DARKROOM_H
#define RUSHMORE_DARKROOM_H

#include <stdint.h>

#define DARKROOM_MODULE "darkroom"
#define DARKROOM_ITEM_MAGIC 0x49444d52 /* "RMDI" */
#define DARKROOM_HISTORY_MAGIC 0x48444d52 /* "RMDH" */
#define DARKROOM_REQUEST_MAGIC 0x52444d52 /* "RMDR" */
#define DARKROOM_VERSION 1

#define DARKROOM_MAX_PIXELS (24 << 20)
#define DARKROOM_MAX_SIDE 16384
#define DARKROOM_TILE \
	128 /* a side; those at the right and the bottom are smaller */
#define DARKROOM_MAX_CHAIN 16
#define DARKROOM_MAX_STEPS 64 /* in all, since the upload */
#define DARKROOM_ARGUMENTS 6
#define DARKROOM_HISTORY_SIZE 6400
/* The most that one HTTP request or answer carries of an item. */
#define DARKROOM_PIECE 0x400000

struct darkroom_header {
	uint32_t magic, version, width, height;
	uint8_t salt[32];
	uint8_t key[80]; /* in libsodium's sealed box, for the module */
};

/* A transform, by its module's hash. Arguments that are not given are 0. */
struct darkroom_order {
	uint8_t transform[32];
	int32_t arguments[DARKROOM_ARGUMENTS];
};

struct darkroom_step {
	struct darkroom_order order;
	uint32_t width, height; /* of what it made */
	/* The SHA-256 of the link before, or else the upload's id, and the above. */
	uint8_t link[32];
};

/*
 * Then come its steps, the module's Ed25519 signature of the SHA-256 of all that, and
 * zeros. An upload's is the client's own, and has no step and no signature.
 */
struct darkroom_history {
	uint32_t magic, version, step_count;
	uint32_t width, height; /* of the upload */
	uint8_t upload[32]; /* its id */
	uint8_t pixels
		[32]; /* the client's word: the SHA-256 of the upload's rows */
	uint8_t item[32]; /* the id of the item that this is in */
	uint8_t request
		[32]; /* the SHA-256 of the struct darkroom_request that made that */
};

enum darkroom_action {
	DARKROOM_PROCESS = 1,
	/* The result goes to the panel. The deployment must have signed the request. */
	DARKROOM_SHOW = 2,
};

struct darkroom_request {
	uint32_t magic, version, action, step_count;
	uint8_t item[32], nonce[16];
	struct darkroom_order chain[DARKROOM_MAX_CHAIN];
	uint8_t signature[64]; /* of the SHA-256 of the above */
};

/* In XChaCha20-Poly1305. */
struct darkroom_sealed_request {
	uint8_t nonce[24];
	uint8_t request[sizeof(struct darkroom_request) + 16];
};

/* What the entry point "identify" gives. */
struct darkroom_identity {
	/* The device's struct rm_attestation, of the SHA-256 of the two keys. */
	uint8_t attestation[176];
	uint8_t box_key[32], signing_key[32];
};

/*
 * The entry point "run" takes a sealed request, and gives a struct darkroom_outcome. It
 * calls out for the item and with the result, and words[0] is then the offset. "hide"
 * takes down what it has shown.
 */
enum darkroom_call_out {
	DARKROOM_READ,
	DARKROOM_WRITE,
};

enum darkroom_problem {
	DARKROOM_DONE,
	DARKROOM_BAD_ITEM,
	DARKROOM_NOT_OURS,
	DARKROOM_BAD_REQUEST,
	DARKROOM_NOT_SIGNED,
	DARKROOM_TOO_MANY_STEPS,
	DARKROOM_SHRINKS_TOO_MUCH,
	/* These three are about one step. */
	DARKROOM_BAD_ARGUMENTS,
	DARKROOM_TOO_LARGE,
	DARKROOM_TRANSFORM_FAILED,
	DARKROOM_NOT_STORED,
	DARKROOM_NOT_SHOWN,
};

struct darkroom_outcome {
	uint32_t problem, step; /* from 1 */
	uint32_t status; /* the cause of any of the last three problems */
	uint8_t item[32]; /* the result's id */
};

#endif
