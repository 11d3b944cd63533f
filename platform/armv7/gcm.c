// SPDX-License-Identifier: BSD-2-Clause
/*
 * AES-GCM on NEON, in constant time. The mode, the bit-sliced cipher, GHASH and the
 * key schedule are all OpenSSL's; this joins them so that none falls back on a table.
 */
#include <crypto/modes.h>
#include <hal/aes.h>
#include <hal/crypto.h>
#include <hal/simd.h>
#include <hal/util.h>
#include <openssl/aes.h>
#include <string.h>

/* With fewer blocks, the bit-sliced code calls AES_encrypt() for each. */
#define SLICED_BLOCKS 8
/* This takes about as long as ChaCha20 takes over a chunk. */
#define AT_ONCE 1024U

void ossl_bsaes_ctr32_encrypt_blocks(const uint8_t *in, uint8_t *out,
				     size_t blocks, const void *key,
				     const uint8_t counter[16]);
void rm_aes_encrypt(const uint8_t in[16], uint8_t out[16], const void *key);

/* The build gives this to the bit-sliced code as its AES_encrypt(). */
void rm_aes_encrypt(const uint8_t in[16], uint8_t out[16], const void *key)
{
	uint8_t stream[SLICED_BLOCKS * AES_BLOCK_SIZE] = { 0 };

	ossl_bsaes_ctr32_encrypt_blocks(stream, stream, SLICED_BLOCKS, key, in);
	memcpy(out, stream, AES_BLOCK_SIZE);
	hal_wipe(stream, sizeof(stream));
}

static bool decrypt(const struct hal_aead *message, AES_KEY *key)
{
	uint32_t section = hal_simd_begin();
	GCM128_CONTEXT gcm;
	int failed;

	CRYPTO_gcm128_init(&gcm, key, rm_aes_encrypt);
	CRYPTO_gcm128_setiv(&gcm, (const void *)message->nonce, RM_NONCE_SIZE);
	failed = CRYPTO_gcm128_aad(&gcm, message->aad, message->aad_size);
	for (size_t done = 0; done < message->size; done += AT_ONCE) {
		hal_simd_end(section);
		section = hal_simd_begin();
		failed |= CRYPTO_gcm128_decrypt_ctr32(
			&gcm, message->data + done, message->data + done,
			HAL_MIN(message->size - done, AT_ONCE),
			ossl_bsaes_ctr32_encrypt_blocks);
	}
	failed |= CRYPTO_gcm128_finish(&gcm, message->tag, RM_TAG_SIZE);
	hal_simd_end(section);
	hal_wipe(&gcm, sizeof(gcm));
	return !failed;
}

enum rushmore_status hal_aes_gcm_open(const struct hal_aead *message)
{
	_Alignas(uint64_t) AES_KEY key;
	bool good;

	AES_set_encrypt_key((const void *)message->key, 8 * HAL_KEY_SIZE, &key);
	/* This schedule is bytes, and the bit-sliced code takes big-endian words. */
	for (size_t i = 0; i < 4 * (AES_MAXNR + 1); i++)
		key.rd_key[i] = __builtin_bswap32(key.rd_key[i]);
	good = decrypt(message, &key);
	/* The same stream again puts the ciphertext back. */
	if (!good)
		decrypt(message, &key);
	hal_wipe(&key, sizeof(key));
	return good ? RUSHMORE_OK : RUSHMORE_E_BAD_TAG;
}
