/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * For a module: code that runs in the secure world's sandbox, and that apps call.
 *
 *	RM_ENTRY(add)
 *	{
 *		call->value = call->words[0] + call->words[1];
 *		return RUSHMORE_OK;
 *	}
 *
 * Build it with `pkg-config rushmore-module`, and sign it with `rushmore sign-module`.
 * Each app has an instance of its own, which serves one call at a time and keeps its
 * variables until that app unregisters it or ends. Of the C library it has memcpy,
 * memmove, memset, memcmp, strlen, strnlen, strcmp, strncmp and abort.
 */
#ifndef RUSHMORE_MODULE_H
#define RUSHMORE_MODULE_H

#include <abi/invocation.h>
#include <display/service.h>

struct rm_buffer {
	void *bytes;
	size_t size; /* make it smaller to send back less */
};

struct rm_invocation {
	const struct rm_caller *caller;
	/* These two are authenticated, but Linux can read them. */
	uint32_t words[4], value;
	/*
	 * Copies of the app's, which are wiped after the call. Linux can neither read nor
	 * change them if the app is shielded. They go back only with RUSHMORE_OK.
	 */
	unsigned int buffer_count;
	struct rm_buffer buffers[RM_MAX_BUFFERS];
};

typedef enum rushmore_status rm_entry_function(struct rm_invocation *call);

/* Begins an entry point, whose name has up to 27 characters. The app gets its status. */
#define RM_ENTRY(name)                                                         \
	static rm_entry_function rm_entry_##name;                              \
	_Static_assert(sizeof(#name) <= 28,                                    \
		       "the entry point's name is too long");                  \
	static const struct {                                                  \
		char text[28];                                                 \
		rm_entry_function *run;                                        \
	} rm_listing_##name __attribute__((                                    \
		used, section("rm_entries"))) = { #name, rm_entry_##name };    \
	static enum rushmore_status rm_entry_##name(struct rm_invocation *call \
						    __attribute__((unused)))

/* Zeros, which are wiped after this call. NULL past the manifest's memory. */
void *rm_module_scratch(size_t size);

/* From a seed that the secure world drew for this instance. */
void rm_module_random(void *out, size_t size);

/* Calling out */

struct rm_call_out {
	uint32_t command, words[4];
	const void *out; /* for the app */
	size_t out_size;
	void *in; /* from the app */
	size_t in_size; /* its room, and then how much came */
	uint32_t value; /* from the app */
};

/*
 * Runs the app's handler, and returns its status. Linux can read all that passes, and can
 * change the bytes, of which there are at most 2 MiB each way. The time limit starts again
 * afterwards. E_CALL_OUT if there is no handler, or this call is not to an entry point.
 */
enum rushmore_status rm_module_call_out(struct rm_call_out *call);

/* Saved data */

#define RM_MAX_SAVED_SIZE 0x100000

/*
 * Only a module of this name on this device can open what these keep, in a file that the
 * app's library writes. Linux learns its size. It can remove it, or put back an older one
 * of the same name. E_NOT_SAVED; E_BAD_TAG if it was changed; E_TOO_LARGE; E_FILE.
 */
enum rushmore_status rm_module_save(const char *name, const void *data,
				    size_t size);
/* `*size` is the room, and then the size. */
enum rushmore_status rm_module_load(const char *name, void *data, size_t *size);
enum rushmore_status rm_module_delete(const char *name);

/* Cryptography. A module's own keys are the same for its name on this device, for ever. */

#define RM_ENCRYPTION_OVERHEAD (sizeof(struct rm_envelope) + RM_TAG_SIZE)
#define RM_KEY_SIZE 32
#define RM_SIGNATURE_SIZE 64

/* Writes size + RM_ENCRYPTION_OVERHEAD bytes, which must not overlap `plain`. */
void rm_module_encrypt(void *encrypted, const void *plain, size_t size);
/* Writes size - RM_ENCRYPTION_OVERHEAD bytes. E_BAD_TAG. */
enum rushmore_status rm_module_decrypt(void *plain, const void *encrypted,
				       size_t size);

/* Ed25519. A private key is a 32-byte seed, or NULL for the module's own. */
void rm_module_public_key(uint8_t public_key[RM_KEY_SIZE],
			  const uint8_t *private_key);
void rm_module_sign(uint8_t signature[RM_SIGNATURE_SIZE], const void *message,
		    size_t size, const uint8_t *private_key);
bool rm_module_verify(const uint8_t signature[RM_SIGNATURE_SIZE],
		      const void *message, size_t size,
		      const uint8_t public_key[RM_KEY_SIZE]);

/* One more key of its own, for each purpose. */
void rm_module_derive_key(uint8_t key[RM_KEY_SIZE], const char *purpose);

/* Has the device sign that this module said `data`, such as its public key. */
enum rushmore_status rm_module_attest(struct rm_attestation *attestation,
				      const uint8_t data[32]);

/* Whether a content key that the device now trusts has signed that SHA-256. */
bool rm_module_is_from_deployment(const uint8_t digest[32],
				  const uint8_t signature[RM_SIGNATURE_SIZE]);

/* Calling other modules */

/* The memory that `sign-module --lend` gives it. */
void *rm_module_lent(size_t *size);

/*
 * Calls an entry point of a module that is signed --callable, with these words and no
 * buffers. That module has the lent memory too, at the same address, until it returns.
 * Its time counts as this module's as well. E_NO_SERVICE, E_MODULE_DENIED, and how it ended.
 */
enum rushmore_status rm_module_call(const uint8_t hash[RM_DIGEST_SIZE],
				    const char *entry, const uint32_t words[4],
				    uint32_t *value);
/* Wipes this app's instance of that module. */
void rm_module_unregister(const uint8_t hash[RM_DIGEST_SIZE]);

#endif
