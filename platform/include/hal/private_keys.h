/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The primitives that use the device's private keys, or work beside them. Only the
 * keeper has these, from libsodium. Each returns false on any failure.
 */
#ifndef HAL_PRIVATE_KEYS_H
#define HAL_PRIVATE_KEYS_H

#include <hal/aes.h>
#include <hal/crypto.h>

bool hal_hmac_sha256(uint8_t tag[HAL_SHA256_SIZE], const void *key,
		     size_t key_size, const void *data, size_t size);

/* Ed25519, with a digest as the message. A private key is its 32-byte seed. */
bool hal_verify(const uint8_t public_key[HAL_KEY_SIZE],
		const uint8_t digest[HAL_SHA256_SIZE],
		const uint8_t signature[HAL_SIGNATURE_SIZE]);
bool hal_verifying_key(uint8_t public_key[HAL_KEY_SIZE],
		       const uint8_t seed[HAL_KEY_SIZE]);
bool hal_sign(uint8_t signature[HAL_SIGNATURE_SIZE],
	      const uint8_t seed[HAL_KEY_SIZE],
	      const uint8_t digest[HAL_SHA256_SIZE]);

/* X25519. The second fails on a low-order peer. */
bool hal_agreeing_key(uint8_t public_key[HAL_KEY_SIZE],
		      const uint8_t private_key[HAL_KEY_SIZE]);
bool hal_agree(uint8_t shared[HAL_KEY_SIZE],
	       const uint8_t private_key[HAL_KEY_SIZE],
	       const uint8_t peer[HAL_KEY_SIZE]);

/* ChaCha20-Poly1305, in place. The second writes to `tag`, not to the message's. */
bool hal_aead_open(const struct hal_aead *message);
bool hal_aead_seal(const struct hal_aead *message, uint8_t *tag);

#endif
