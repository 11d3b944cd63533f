/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the secure world and a content service say to each other: little-endian,
 * with no padding. docs/protocol.md gives the exchange. It is
 * Noise_XK_25519_ChaChaPoly_SHA256, which the device starts; a field marked
 * "sealed" travels encrypted, and the tag after it is its own.
 */
#ifndef ABI_FETCH_H
#define ABI_FETCH_H

#include <abi/receipt.h>

/* The version of the four messages. */
#define RM_FETCH_PROLOGUE "rushmore fetch 1"
#define RM_ITEM_ID_SIZE 64

#define RM_SERVER_MAGIC 0x56534d52 /* "RMSV" */
#define RM_SERVER_VERSION 1

/* A service key's word that this is its service. It ends when that key does. */
struct rm_server_certificate {
	uint32_t magic;
	uint16_t version;
	uint16_t zero;
	uint8_t key[32]; /* the service's static X25519 key */
	uint8_t signature[64];
};

/* Device to service: e, es */
struct rm_fetch_hello {
	uint8_t ephemeral[32];
	char item[RM_ITEM_ID_SIZE]; /* sealed; padded with at least one NUL */
	uint8_t tag[RM_TAG_SIZE];
};

/* Service to device: e, ee */
struct rm_fetch_challenge {
	uint8_t ephemeral[32];
	uint8_t tag[RM_TAG_SIZE];
};

/* Unset on the unauthenticated firmware, where nobody knows the caller. */
#define RM_CLAIM_ATTESTED 1
/* The app's memory and registers are in the secure world. It is attested too. */
#define RM_CLAIM_SHIELDED 2
/* As RM_BOOT_RELEASE and RM_BOOT_CLOSED. A struct rm_report may follow the evidence. */
#define RM_CLAIM_RELEASE 4
#define RM_CLAIM_CLOSED 8

struct rm_claims {
	char app[32];
	uint8_t measurement[32];
	uint8_t receipt_key[32]; /* the device's Ed25519 key */
	uint32_t app_version;
	uint32_t flags;
};

/* Device to service: s, se. The handshake hash after it is the grant's id. */
struct rm_fetch_evidence {
	uint8_t device[32]; /* sealed */
	uint8_t device_tag[RM_TAG_SIZE];
	struct rm_claims claims; /* sealed */
	uint8_t tag[RM_TAG_SIZE];
};

struct rm_terms {
	uint8_t content[RM_DIGEST_SIZE];
	uint8_t key[RM_CONTENT_KEY_SIZE];
	uint32_t lifetime_ms; /* from the hello */
	uint32_t zero;
};

/* Service to device: its first transport message. */
struct rm_fetch_grant {
	struct rm_terms terms; /* sealed */
	uint8_t tag[RM_TAG_SIZE];
};

#define RM_STATEMENT_MAGIC 0x54534d52 /* "RMST" */
#define RM_STATEMENT_VERSION 1

/* The device's word that a shielded app said this, under a grant. Signed as a receipt is. */
struct rm_statement {
	uint32_t magic, version;
	uint8_t grant[32], device[32];
	struct rm_claims claims;
	uint8_t message[RM_MESSAGE_SIZE], signature[64];
};

/* Device to service: its only transport message, which ends that statement. */
struct rm_fetch_message {
	uint8_t grant[32];
	uint8_t message[RM_MESSAGE_SIZE], signature[64]; /* sealed together */
	uint8_t tag[RM_TAG_SIZE];
};

/* Service to device: its second and last. */
struct rm_fetch_reply {
	uint8_t message[RM_MESSAGE_SIZE]; /* sealed */
	uint8_t tag[RM_TAG_SIZE];
};

/* The arguments of the commands in abi/commands.h that need a struct. */
struct rm_hello_args {
	struct rm_server_certificate certificate;
	char item[RM_ITEM_ID_SIZE];
};

struct rm_accept_args {
	struct rm_fetch_grant grant;
	struct rm_content_header header;
};

_Static_assert(sizeof(struct rm_server_certificate) == 104, "no padding");
_Static_assert(sizeof(struct rm_fetch_hello) == 112, "no padding");
_Static_assert(sizeof(struct rm_fetch_evidence) == 168, "no padding");
_Static_assert(sizeof(struct rm_fetch_grant) == 88, "no padding");

#endif
