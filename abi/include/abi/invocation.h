/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What librushmore and the modules' SDK say to each other, little-endian. The firmware
 * knows only that these commands' args begin with a private buffer.
 */
#ifndef ABI_INVOCATION_H
#define ABI_INVOCATION_H

#include <abi/module.h>

/* args: 8 zeros. result: one byte, which is whether the app is shielded */
#define RM_MODULE_REGISTER 0xffffff01
/* args: struct rm_invoke_args. result: struct rm_invoke_result */
#define RM_MODULE_INVOKE 0xffffff02
/* args: struct rm_resume_args. result: the same as the invocation's */
#define RM_MODULE_RESUME 0xffffff03
/* Either of those two may instead give E_CALL_OUT, with a struct rm_call_out_result. */

#define RM_MAX_BUFFERS 8
#define RM_MAX_BUFFERS_SIZE 0x1000000 /* of them all */
#define RM_MAX_CALL_OUT_SIZE 0x200000
#define RM_BUFFER_IN 1
#define RM_BUFFER_OUT 2
/* They follow one another, each at a multiple of 8. */
#define RM_BUFFER_ROOM(size) (((size) + 7) & ~7U)

/* Where the buffers are. With no address, they are at the start of the payload. */
struct rm_private_buffer {
	uint32_t address, size;
};

struct rm_invoke_args {
	struct rm_private_buffer buffers;
	char entry[28];
	uint32_t words[4];
	/* Only as many of these are sent as there are buffers. */
	struct rm_buffer_form {
		uint32_t size, direction;
	} forms[RM_MAX_BUFFERS];
};

struct rm_invoke_result {
	uint32_t value;
	uint32_t sizes[RM_MAX_BUFFERS]; /* again only as many */
};

enum rm_call_out_kind {
	/* Resume with a payload of at least `room` bytes, and keep on sending one. */
	RM_OUT_ROOM,
	RM_OUT_HANDLER,
	/* For these three, the words are the name of a file. */
	RM_OUT_SAVE,
	RM_OUT_LOAD,
	RM_OUT_DELETE,
};

/* The payload starts with `size` bytes for the app, which may send back up to `room`. */
struct rm_call_out_result {
	uint32_t kind, command;
	uint32_t words[4];
	uint32_t size, room;
};

struct rm_resume_args {
	struct rm_private_buffer buffers;
	uint32_t status, value, size;
};

/*
 * What a module has saved or encrypted: this, the ciphertext, and a 16-byte tag. The
 * cipher is XChaCha20-Poly1305. Its key is BLAKE2b-256, keyed with the module's secret,
 * of the magic number and, if it is saved, its name. All before the nonce is associated
 * data.
 */
struct rm_envelope {
	uint32_t magic, version;
	uint8_t nonce[24];
};

#define RM_SAVED_MAGIC 0x44534d52 /* "RMSD" */
#define RM_ENCRYPTED_MAGIC 0x4e454d52 /* "RMEN" */
#define RM_ENVELOPE_VERSION 1

#endif
