// SPDX-License-Identifier: BSD-2-Clause
/*
 * What platform/sodium leaves of hal/crypto.h. Each derived key is in the environment,
 * in hex, under its label.
 */
#include <assert.h>
#include <hal/crypto.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static void read_key(uint8_t *key, const char *variable)
{
	const char *hex = getenv(variable);
	int failed = !hex || sodium_hex2bin(key, HAL_KEY_SIZE, hex, strlen(hex),
					    NULL, NULL, NULL);

	assert(!failed);
}

__attribute__((constructor)) static void start_sodium(void)
{
	if (sodium_init() < 0)
		abort();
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

bool hal_derive_key(uint8_t key[HAL_KEY_SIZE], const void *label, size_t size)
{
	const size_t named = strlen(label) + 1;

	read_key(key, label);
	return size == named || !crypto_generichash(key, HAL_KEY_SIZE, label,
						    size, key, HAL_KEY_SIZE);
}

bool hal_equal_secret(const void *a, const void *b, size_t size)
{
	return !sodium_memcmp(a, b, size);
}
