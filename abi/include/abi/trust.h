/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Whom a device trusts, what time it is, and what the device says of itself. All are
 * little-endian, and signed as trust/signed.h describes. Times are seconds since 1970.
 * docs/keys.md gives the rules.
 */
#ifndef ABI_TRUST_H
#define ABI_TRUST_H

#include <stdint.h>

#define RM_KEYRING_MAGIC 0x524b4d52 /* "RMKR" */
#define RM_TIME_MAGIC 0x4d544d52 /* "RMTM" */
#define RM_REPORT_MAGIC 0x50524d52 /* "RMRP" */
#define RM_OFFER_MAGIC 0x464f4d52 /* "RMOF" */
#define RM_TRUST_VERSION 1 /* of all four */
/* Alone, this says that the running image has proved good. */
#define RM_GOOD_MAGIC 0x44474d52 /* "RMGD" */

#define RM_MAX_KEYS 48
#define RM_NEVER_EXPIRES 0xffffffff

/* The flash takes a new time, and a new revocation list, once in this long on average. */
#define RM_WRITE_SECONDS 600
/* So many lists may come at once. */
#define RM_LISTS_AT_ONCE 64

enum rm_role {
	RM_ROLE_APPS, /* manifests, modules, and requests to unload them */
	RM_ROLE_CONTENT, /* grants */
	RM_ROLE_REVOCATIONS,
	RM_ROLE_SERVICE, /* the service's certificate, the time, and offers */
	RM_ROLES
};

struct rm_key {
	uint8_t key[32];
	uint32_t role;
	uint32_t
		generation; /* it rises within a role; 0 is the root's own key */
	uint32_t expires, zero;
};

/*
 * A keyring is this, its keys with the newest of each role first, and the root's signature.
 * It replaces one with a lower serial whole. Without one, the root has every role.
 */
struct rm_keyring {
	uint32_t magic;
	uint16_t version, key_count;
	uint32_t serial;
	uint32_t issued;
	uint32_t
		revoking_serial; /* of the last keyring that revoked a key, or 0 */
	uint32_t zero;
};

#define RM_KEYRING_SIZE(keys) \
	(sizeof(struct rm_keyring) + (keys) * sizeof(struct rm_key) + 64)

/* The service's word that it is at least this late. */
struct rm_time {
	uint32_t magic, version, seconds;
	uint8_t signature[64];
};

/* The image is a release, which has no attack driver or root agent. */
#define RM_BOOT_RELEASE 1
/* The part is closed, so its ROM checks U-Boot and its key is its own. */
#define RM_BOOT_CLOSED 2
/* U-Boot loaded the image from the card's second slot. */
#define RM_BOOT_SECOND_SLOT 4
/* U-Boot has started the watchdog, and goes back to the other slot unless this proves good. */
#define RM_BOOT_ON_TRIAL 8

/*
 * The device tree's /secure-chosen/rushmore,trust is this, the image's keyring, and its
 * revocation list. U-Boot fills in the hash and its two flags.
 */
struct rm_boot {
	uint8_t root[32];
	uint8_t image_hash
		[32]; /* the SHA-256 of boot.fit, with its signature */
	uint32_t image_version, flags;
	uint32_t keyring_size, list_size;
};

/* The device's word on its own state. It is signed as a receipt is. */
struct rm_report {
	uint32_t magic, version;
	uint8_t nonce[32]; /* the asker's */
	uint8_t root[32], image_hash[32];
	uint32_t flags; /* RM_BOOT_ */
	uint32_t image_version, image_floor;
	uint32_t keyring_serial;
	uint32_t list_generation; /* of the key that signed the list */
	uint32_t clock;
	uint64_t list_serial;
	uint8_t signature[64];
};

/* How much of a report's nonce the service chooses, when a device syncs. */
#define RM_CHALLENGE_SIZE 16

/* The service's word that a device should install an image. */
struct rm_offer {
	uint32_t magic, version;
	uint8_t nonce[32]; /* the report's */
	uint8_t image_hash[32];
	uint32_t image_version, size;
	uint8_t signature[64];
};

#endif
