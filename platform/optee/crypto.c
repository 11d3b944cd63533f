// SPDX-License-Identifier: BSD-2-Clause
#include <crypto/crypto.h>
#include <hal/crypto.h>
#include <kernel/huk_subkey.h>
#include <string_ext.h>
#include <tee/tee_cryp_utl.h>
#include <utee_defines.h>

bool hal_random(void *out, size_t size)
{
	return !crypto_rng_read(out, size);
}

bool hal_sha256(uint8_t digest[HAL_SHA256_SIZE], const void *data, size_t size)
{
	return !tee_hash_createdigest(TEE_ALG_SHA256, data, size, digest,
				      HAL_SHA256_SIZE);
}

bool hal_sha256_matches(const uint8_t digest[HAL_SHA256_SIZE], const void *data,
			size_t size)
{
	return !hash_sha256_check(digest, data, size);
}

bool hal_derive_key(uint8_t key[HAL_KEY_SIZE], const void *label, size_t size)
{
	return !huk_subkey_derive(HUK_SUBKEY_UNIQUE_TA, label, size, key,
				  HAL_KEY_SIZE);
}

bool hal_equal_secret(const void *a, const void *b, size_t size)
{
	return !consttime_memcmp(a, b, size);
}

void hal_wipe(void *secret, size_t size)
{
	memzero_explicit(secret, size);
}
