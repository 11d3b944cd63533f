// SPDX-License-Identifier: BSD-2-Clause
#include "responder.h"

#include <sodium.h>
#include <string.h>

#define SIZE 32

/* Nothing here is secret, so the ephemeral key is fixed too. */
static const uint8_t secret[SIZE] = { 1, 1 }, ephemeral[SIZE] = { 2, 2 };

struct rm_server_certificate fuzz_certificate(void)
{
	static struct rm_server_certificate kept;

	if (!kept.magic)
		crypto_scalarmult_base(kept.key, secret);
	kept.magic = RM_SERVER_MAGIC;
	kept.version = RM_SERVER_VERSION;
	return kept;
}

static void mix_hash(struct fuzz_responder *noise, const void *data,
		     size_t size)
{
	crypto_hash_sha256_state state;

	crypto_hash_sha256_init(&state);
	crypto_hash_sha256_update(&state, noise->hash, SIZE);
	crypto_hash_sha256_update(&state, data, size);
	crypto_hash_sha256_final(&state, noise->hash);
}

static void mix_key(struct fuzz_responder *noise, const uint8_t *material,
		    size_t size)
{
	uint8_t key[SIZE], block[SIZE + 1] = { 1 };

	crypto_auth_hmacsha256(key, material, size, noise->chain);
	crypto_auth_hmacsha256(noise->chain, block, 1, key);
	memcpy(block, noise->chain, SIZE);
	block[SIZE] = 2;
	crypto_auth_hmacsha256(noise->key, block, sizeof(block), key);
	noise->nonce = 0;
}

static bool agree(struct fuzz_responder *noise, const uint8_t *ours,
		  const uint8_t *theirs)
{
	uint8_t shared[SIZE];

	if (crypto_scalarmult(shared, ours, theirs))
		return false;
	mix_key(noise, shared, SIZE);
	return true;
}

/* The tag follows the `size` bytes. */
static bool decrypt(struct fuzz_responder *noise, uint8_t *field, size_t size)
{
	uint8_t nonce[RM_NONCE_SIZE] = { [4] = noise->nonce++ }, before[SIZE];

	memcpy(before, noise->hash, SIZE);
	mix_hash(noise, field, size + RM_TAG_SIZE);
	return !crypto_aead_chacha20poly1305_ietf_decrypt(
		field, NULL, NULL, field, size + RM_TAG_SIZE, before, SIZE,
		nonce, noise->key);
}

bool fuzz_answer_hello(struct fuzz_responder *noise,
		       struct rm_fetch_hello *hello,
		       struct rm_fetch_challenge *challenge)
{
	memcpy(noise->hash, "Noise_XK_25519_ChaChaPoly_SHA256", SIZE);
	memcpy(noise->chain, noise->hash, SIZE);
	mix_hash(noise, RM_FETCH_PROLOGUE, strlen(RM_FETCH_PROLOGUE));
	mix_hash(noise, fuzz_certificate().key, SIZE);
	mix_hash(noise, hello->ephemeral, SIZE);
	if (!agree(noise, secret, hello->ephemeral) ||
	    !decrypt(noise, (uint8_t *)hello + SIZE, sizeof(hello->item)))
		return false;

	crypto_scalarmult_base(challenge->ephemeral, ephemeral);
	mix_hash(noise, challenge->ephemeral, SIZE);
	if (!agree(noise, ephemeral, hello->ephemeral))
		return false;
	crypto_aead_chacha20poly1305_ietf_encrypt(
		challenge->tag, NULL, noise->hash, 0, noise->hash, SIZE, NULL,
		(uint8_t[RM_NONCE_SIZE]){ [4] = noise->nonce++ }, noise->key);
	mix_hash(noise, challenge->tag, RM_TAG_SIZE);
	return true;
}

bool fuzz_read_evidence(struct fuzz_responder *noise,
			struct rm_fetch_evidence *evidence)
{
	uint8_t *bytes = (uint8_t *)evidence;

	if (!decrypt(noise, bytes, SIZE) ||
	    !agree(noise, ephemeral, evidence->device) ||
	    !decrypt(noise, bytes + offsetof(struct rm_fetch_evidence, claims),
		     sizeof(evidence->claims)))
		return false;
	mix_key(noise, bytes, 0);
	return true;
}

void fuzz_seal_terms(const struct fuzz_responder *noise,
		     struct rm_fetch_grant *grant)
{
	crypto_aead_chacha20poly1305_ietf_encrypt(
		(uint8_t *)grant, NULL, (uint8_t *)grant, sizeof(grant->terms),
		NULL, 0, NULL, (uint8_t[RM_NONCE_SIZE]){ 0 }, noise->key);
}
