// SPDX-License-Identifier: BSD-2-Clause
/*
 * hal/crypto.h on libsodium. The keys are in the environment, in hex: the
 * deployment's, and each derived one under its label.
 */
#include <assert.h>
#include <hal/crypto.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static uint8_t deployment_key[HAL_KEY_SIZE];

static void read_key(uint8_t *key, const char *variable)
{
	const char *hex = getenv(variable);
	int failed = !hex || sodium_hex2bin(key, HAL_KEY_SIZE, hex, strlen(hex),
					    NULL, NULL, NULL);

	assert(!failed);
}

__attribute__((constructor)) static void read_keys(void)
{
	if (sodium_init() < 0)
		abort();
	read_key(deployment_key, "DEPLOYMENT_KEY");
}

bool hal_random(void *out, size_t size)
{
	randombytes_buf(out, size);
	return true;
}

void hal_sha256_blocks(uint32_t state[8], const void *blocks, size_t count)
{
	crypto_hash_sha256_state hash = { 0 };

	memcpy(hash.state, state, sizeof(hash.state));
	crypto_hash_sha256_update(&hash, blocks, count * sizeof(hash.buf));
	memcpy(state, hash.state, sizeof(hash.state));
}

bool hal_sha256_matches(const uint8_t digest[HAL_SHA256_SIZE], const void *data,
			size_t size)
{
	uint8_t actual[HAL_SHA256_SIZE];

	return hal_sha256(actual, data, size) &&
	       hal_equal_secret(actual, digest, sizeof(actual));
}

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

const uint8_t *hal_deployment_key(void)
{
	return deployment_key;
}

bool hal_derive_key(uint8_t key[HAL_KEY_SIZE], const void *label, size_t size)
{
	(void)size;
	read_key(key, label);
	return true;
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

bool hal_equal_secret(const void *a, const void *b, size_t size)
{
	return !sodium_memcmp(a, b, size);
}

void hal_wipe(void *secret, size_t size)
{
	sodium_memzero(secret, size);
}
