// SPDX-License-Identifier: BSD-2-Clause
#include <crypto/crypto.h>
#include <hal/crypto.h>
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

bool hal_hmac_sha256(uint8_t tag[HAL_SHA256_SIZE], const void *key,
		     size_t key_size, const void *data, size_t size)
{
	void *context = NULL;
	bool done;

	if (crypto_mac_alloc_ctx(&context, TEE_ALG_HMAC_SHA256))
		return false;
	done = !crypto_mac_init(context, key, key_size) &&
	       !crypto_mac_update(context, data, size) &&
	       !crypto_mac_final(context, tag, HAL_SHA256_SIZE);
	/* The context holds the key, and freeing it does not wipe it. */
	crypto_mac_init(context, (const uint8_t[HAL_KEY_SIZE]){ 0 },
			HAL_KEY_SIZE);
	crypto_mac_free_ctx(context);
	return done;
}

bool hal_verify(const uint8_t public_key[HAL_KEY_SIZE],
		const uint8_t digest[HAL_SHA256_SIZE],
		const uint8_t signature[HAL_SIGNATURE_SIZE])
{
	struct ed25519_public_key key = { .pub = (uint8_t *)public_key };

	return !crypto_acipher_ed25519_verify(&key, digest, HAL_SHA256_SIZE,
					      signature, HAL_SIGNATURE_SIZE);
}

/* LibTomCrypt's. OP-TEE's own interface can only draw a key at random. */
int tweetnacl_crypto_sk_to_pk(unsigned char *public_key,
			      const unsigned char *seed);

bool hal_verifying_key(uint8_t public_key[HAL_KEY_SIZE],
		       const uint8_t seed[HAL_KEY_SIZE])
{
	return !tweetnacl_crypto_sk_to_pk(public_key, seed);
}

bool hal_sign(uint8_t signature[HAL_SIGNATURE_SIZE],
	      const uint8_t seed[HAL_KEY_SIZE],
	      const uint8_t digest[HAL_SHA256_SIZE])
{
	uint8_t public_key[HAL_KEY_SIZE];
	struct ed25519_keypair pair = { .priv = (uint8_t *)seed,
					.pub = public_key };
	size_t size = HAL_SIGNATURE_SIZE;

	return hal_verifying_key(public_key, seed) &&
	       !crypto_acipher_ed25519_sign(&pair, digest, HAL_SHA256_SIZE,
					    signature, &size);
}

bool hal_agree(uint8_t shared[HAL_KEY_SIZE],
	       const uint8_t private_key[HAL_KEY_SIZE],
	       const uint8_t peer[HAL_KEY_SIZE])
{
	struct montgomery_keypair pair = { .priv = (uint8_t *)private_key };
	unsigned long size = HAL_KEY_SIZE;

	return !crypto_acipher_x25519_shared_secret(&pair, (void *)peer, shared,
						    &size);
}

bool hal_equal_secret(const void *a, const void *b, size_t size)
{
	return !consttime_memcmp(a, b, size);
}

void hal_wipe(void *secret, size_t size)
{
	memzero_explicit(secret, size);
}
