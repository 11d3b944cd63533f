// SPDX-License-Identifier: BSD-2-Clause
/* Primitives from libsodium, for the keeper and for host tests. */
#include <hal/private_keys.h>
#include <sodium.h>

bool hal_sha256(uint8_t digest[HAL_SHA256_SIZE], const void *data, size_t size)
{
	return !crypto_hash_sha256(digest, data, size);
}

bool hal_hmac_sha256(uint8_t tag[HAL_SHA256_SIZE], const void *key,
		     size_t key_size, const void *data, size_t size)
{
	crypto_auth_hmacsha256_state state;

	return !crypto_auth_hmacsha256_init(&state, key, key_size) &&
	       !crypto_auth_hmacsha256_update(&state, data, size) &&
	       !crypto_auth_hmacsha256_final(&state, tag);
}

bool hal_agreeing_key(uint8_t public_key[HAL_KEY_SIZE],
		      const uint8_t private_key[HAL_KEY_SIZE])
{
	return !crypto_scalarmult_base(public_key, private_key);
}

bool hal_agree(uint8_t shared[HAL_KEY_SIZE],
	       const uint8_t private_key[HAL_KEY_SIZE],
	       const uint8_t peer[HAL_KEY_SIZE])
{
	return !crypto_scalarmult(shared, private_key, peer);
}

bool hal_verify(const uint8_t public_key[HAL_KEY_SIZE],
		const uint8_t digest[HAL_SHA256_SIZE],
		const uint8_t signature[HAL_SIGNATURE_SIZE])
{
	return !crypto_sign_verify_detached(signature, digest, HAL_SHA256_SIZE,
					    public_key);
}

bool hal_verifying_key(uint8_t public_key[HAL_KEY_SIZE],
		       const uint8_t seed[HAL_KEY_SIZE])
{
	uint8_t secret[crypto_sign_SECRETKEYBYTES];

	return !crypto_sign_seed_keypair(public_key, secret, seed);
}

bool hal_sign(uint8_t signature[HAL_SIGNATURE_SIZE],
	      const uint8_t seed[HAL_KEY_SIZE],
	      const uint8_t digest[HAL_SHA256_SIZE])
{
	uint8_t public_key[HAL_KEY_SIZE], secret[crypto_sign_SECRETKEYBYTES];

	return !crypto_sign_seed_keypair(public_key, secret, seed) &&
	       !crypto_sign_detached(signature, NULL, digest, HAL_SHA256_SIZE,
				     secret);
}

bool hal_aead_open(const struct hal_aead *message)
{
	return !crypto_aead_chacha20poly1305_ietf_decrypt_detached(
		message->data, NULL, message->data, message->size, message->tag,
		message->aad, message->aad_size,
		(const uint8_t *)message->nonce, (const uint8_t *)message->key);
}

bool hal_aead_seal(const struct hal_aead *message, uint8_t *tag)
{
	return !crypto_aead_chacha20poly1305_ietf_encrypt_detached(
		message->data, tag, NULL, message->data, message->size,
		message->aad, message->aad_size, NULL,
		(const uint8_t *)message->nonce, (const uint8_t *)message->key);
}

void hal_wipe(void *secret, size_t size)
{
	sodium_memzero(secret, size);
}
