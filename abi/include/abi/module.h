/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A module: signed code that runs unprivileged in the secure world. Each app that
 * calls it gets an *instance* of its own. Its file is, little-endian:
 *
 *	struct rm_module_manifest
 *	the SHA-256 of each page, as the page is in this file
 *	the deployment's signature of both (trust/signed.h)
 *	the pages
 *
 * The digest that is signed is the module's *hash*. If it is for one device, page n is
 * XORed with the RFC 8439 ChaCha20 stream of the grant's key and the nonce (n, 0, 0).
 */
#ifndef ABI_MODULE_H
#define ABI_MODULE_H

#include <abi/caller.h>
#include <abi/content.h>
#include <abi/shield.h>

#define RM_MODULE_MAGIC 0x4f4d4d52 /* "RMMO" */
#define RM_UNLOAD_MAGIC 0x4e554d52 /* "RMUN" */
#define RM_ATTESTATION_MAGIC 0x54414d52 /* "RMAT" */
#define RM_MODULE_VERSION 1 /* of all three */

#define RM_MAX_MODULES 32
#define RM_MODULE_MAX_PAGES 1024
#define RM_MODULE_MAX_MEMORY 0x8000000
#define RM_MODULE_MAX_ENTRIES 16

/* An instance's addresses. It starts at RM_MODULE_BASE, in ARM state. */
#define RM_MODULE_BLOCK 0x100000
#define RM_MODULE_STACK 0x3c0000
#define RM_MODULE_BASE 0x400000
#define RM_MODULE_LENT 0x10000000
#define RM_MODULE_LENT_STEP 0x400000
/* A driver's controller, and the bank of its interrupt's pin. */
#define RM_MODULE_REGISTERS(n) (RM_SHIELD_SHARED_START + (n)*0x200000)

/* It may change what its caller's surfaces show. */
#define RM_MODULE_DRAW 1
/* It may have the bytes of RM_FORMAT_DATA content that is granted to its caller. */
#define RM_MODULE_READ 2
/* Other modules may call it. It then has no memory to lend. */
#define RM_MODULE_CALLABLE 4
/* Only a signed request unloads it. */
#define RM_MODULE_PINNED 8

/*
 * What a driver drives. It has one instance, which all apps share. That of the touch
 * screen serves no app, and runs when its device interrupts.
 */
enum rm_device {
	RM_NO_DEVICE,
	RM_BUS1,
	RM_BUS2,
	RM_TOUCH_BUS,
	RM_DEVICES
};

/* From RM_MODULE_BASE come its code, its constants, its data, and then zeros. */
struct rm_module_layout {
	uint32_t code_pages, fixed_pages, pages; /* each from the first */
	uint32_t memory; /* all of that, in bytes */
	uint32_t lent; /* more zeros, which each module that it calls has too */
};

struct rm_module_manifest {
	uint32_t magic, version, flags, module_version;
	char name[RM_NAME_SIZE];
	uint8_t service[RM_UUID_SIZE]; /* as an app's manifest lists it */
	struct rm_module_layout layout;
	uint32_t time_limit_ms; /* for each request, or each interrupt */
	uint32_t device;
	struct rm_module_entry {
		char name[28]; /* padded with at least one NUL */
		uint32_t address;
	} entries[RM_MODULE_MAX_ENTRIES];
	/* Zeros, or a grant with RM_MODULE_MAGIC that needs no signature of its own. */
	struct rm_grant grant;
};

struct rm_module_identity {
	char name[RM_NAME_SIZE];
	uint8_t hash[RM_DIGEST_SIZE];
	uint32_t version, flags;
};

/* Unless the module is pinned, only the name counts. */
struct rm_unload {
	uint32_t magic, version;
	char name[RM_NAME_SIZE];
	uint8_t hash[RM_DIGEST_SIZE], signature[64];
};

/* The device's word that a module said `data`. It is signed as a receipt is. */
struct rm_attestation {
	uint32_t magic, version;
	struct rm_module_identity module;
	uint8_t data[32], signature[64];
};

/* A request with this command ends the app's instance. */
#define RM_MODULE_UNREGISTER 0xffffff00
/* With any higher one, the args begin with the address and size of a private buffer. */

/* A module's calls: an svc, with one of these in r12. The status comes back in r0. */
enum rm_module_call {
	/*
	 * Answers the request with status r0 and the block's result, and awaits the next.
	 * The touch driver sleeps for r0 nanoseconds, or with 0 until its interrupt.
	 */
	RM_MODULE_RETURN,
	/* Copies r2 bytes between its address r0 and offset r1 of a buffer, as r3 says. */
	RM_MODULE_COPY,
	/*
	 * The default service's command r0, with the block's args and result, and r2
	 * bytes from offset r1 of the payload.
	 */
	RM_MODULE_CORE,
	/* The block's result becomes the struct rm_attestation of its args. */
	RM_MODULE_ATTEST,
	/* Sends command r0, with the block's args, to the module whose hash is its result. */
	RM_MODULE_CALL,
	/* As RM_SHIELD_TIME. */
	RM_MODULE_TIME,
	/* The touch driver's only. Finger r0 is at r2, r3, and r1 is whether it is down. */
	RM_MODULE_FINGER,
	/* Whether the args are a digest, and a content key's signature of it. */
	RM_MODULE_VOUCH,
};

#define RM_COPY_OUT 1
#define RM_COPY_PRIVATE 2 /* and otherwise the request's payload */

/* At RM_MODULE_BLOCK. */
struct rm_module_block {
	struct rm_user_state state;
	uint8_t args[192], result[192];
	uint32_t command, args_size, payload_size, result_size;
	uint32_t is_called_by_module;
	struct rm_caller caller;

	/* These are written once, before it starts. */
	struct rm_module_manifest manifest;
	uint8_t secret
		[32]; /* the same for this name on this device, for ever */
	uint8_t seed[32];
};

#endif
