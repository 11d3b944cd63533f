// SPDX-License-Identifier: BSD-2-Clause
/* A module's keys, which all derive from its secret, and libsodium's use of them. */
#include <sodium.h>
#include <string.h>

#include "sdk.h"

/* Beside the magic numbers of what is encrypted, so that no two keys are alike. */
#define SIGNING 1
#define PURPOSES 2

void rm__derive_key(uint8_t key[RM_KEY_SIZE], uint32_t magic, const char *name)
{
	crypto_generichash_state state;

	crypto_generichash_init(&state, RM__BLOCK->secret,
				sizeof(RM__BLOCK->secret), RM_KEY_SIZE);
	crypto_generichash_update(&state, (const uint8_t *)&magic,
				  sizeof(magic));
	crypto_generichash_update(&state, (const uint8_t *)name, strlen(name));
	crypto_generichash_final(&state, key, RM_KEY_SIZE);
}

void rm_module_derive_key(uint8_t key[RM_KEY_SIZE], const char *purpose)
{
	rm__derive_key(key, PURPOSES, purpose);
}

void rm_module_random(void *out, size_t size)
{
	static uint64_t draws;

	draws++;
	crypto_stream_chacha20(out, size, (const uint8_t *)&draws,
			       RM__BLOCK->seed);
}

void rm__seal(uint32_t magic, const char *name, void *sealed, const void *plain,
	      size_t size)
{
	struct rm_envelope head = { magic, RM_ENVELOPE_VERSION, { 0 } };
	uint8_t key[RM_KEY_SIZE];

	rm_module_random(head.nonce, sizeof(head.nonce));
	memcpy(sealed, &head, sizeof(head));
	rm__derive_key(key, magic, name);
	crypto_aead_xchacha20poly1305_ietf_encrypt(
		(uint8_t *)sealed + sizeof(head), NULL, plain, size, sealed,
		offsetof(struct rm_envelope, nonce), NULL, head.nonce, key);
	rm_wipe(key, sizeof(key));
}

enum rushmore_status rm__open(uint32_t magic, const char *name, void *plain,
			      const void *sealed, size_t size)
{
	const size_t nonce = offsetof(struct rm_envelope, nonce),
		     head = sizeof(struct rm_envelope);
	const uint8_t *bytes = sealed;
	uint8_t key[RM_KEY_SIZE];
	int failed;

	if (size < RM_ENCRYPTION_OVERHEAD)
		return RUSHMORE_E_BAD_TAG;
	rm__derive_key(key, magic, name);
	failed = crypto_aead_xchacha20poly1305_ietf_decrypt(
		plain, NULL, NULL, bytes + head, size - head, bytes, nonce,
		bytes + nonce, key);
	rm_wipe(key, sizeof(key));
	return failed ? RUSHMORE_E_BAD_TAG : RUSHMORE_OK;
}

void rm_module_encrypt(void *encrypted, const void *plain, size_t size)
{
	rm__seal(RM_ENCRYPTED_MAGIC, "", encrypted, plain, size);
}

enum rushmore_status rm_module_decrypt(void *plain, const void *encrypted,
				       size_t size)
{
	return rm__open(RM_ENCRYPTED_MAGIC, "", plain, encrypted, size);
}

/* libsodium's form of a key ends in the public one. The module's own is worked out once. */
static void expand(uint8_t key[crypto_sign_SECRETKEYBYTES], const uint8_t *seed)
{
	static uint8_t own[crypto_sign_SECRETKEYBYTES];
	static bool has_own;
	uint8_t public_key[RM_KEY_SIZE];

	if (seed) {
		crypto_sign_seed_keypair(public_key, key, seed);
		return;
	}
	if (!has_own) {
		rm__derive_key(key, SIGNING, "");
		crypto_sign_seed_keypair(public_key, own, key);
		has_own = true;
	}
	memcpy(key, own, sizeof(own));
}

void rm_module_public_key(uint8_t public_key[RM_KEY_SIZE],
			  const uint8_t *private_key)
{
	uint8_t key[crypto_sign_SECRETKEYBYTES];

	expand(key, private_key);
	crypto_sign_ed25519_sk_to_pk(public_key, key);
	rm_wipe(key, sizeof(key));
}

void rm_module_sign(uint8_t signature[RM_SIGNATURE_SIZE], const void *message,
		    size_t size, const uint8_t *private_key)
{
	uint8_t key[crypto_sign_SECRETKEYBYTES];

	expand(key, private_key);
	crypto_sign_detached(signature, NULL, message, size, key);
	rm_wipe(key, sizeof(key));
}

bool rm_module_verify(const uint8_t signature[RM_SIGNATURE_SIZE],
		      const void *message, size_t size,
		      const uint8_t public_key[RM_KEY_SIZE])
{
	return !crypto_sign_verify_detached(signature, message, size,
					    public_key);
}

enum rushmore_status rm_module_attest(struct rm_attestation *attestation,
				      const uint8_t data[32])
{
	enum rushmore_status status;

	memcpy(RM__BLOCK->args, data, sizeof(attestation->data));
	status = rm__ask(RM_MODULE_ATTEST, 0, 0, 0, 0);
	if (!status)
		memcpy(attestation, RM__BLOCK->result, sizeof(*attestation));
	return status;
}

bool rm_module_is_from_deployment(const uint8_t digest[32],
				  const uint8_t signature[RM_SIGNATURE_SIZE])
{
	memcpy(RM__BLOCK->args, digest, 32);
	memcpy(RM__BLOCK->args + 32, signature, RM_SIGNATURE_SIZE);
	return !rm__ask(RM_MODULE_VOUCH, 0, 0, 0, 0);
}
