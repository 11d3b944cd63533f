// SPDX-License-Identifier: BSD-2-Clause
#include <abi/content.h>
#include <hal/util.h>
#include <trust/cipher.h>

static enum rushmore_status aes_gcm_open(const struct hal_aead *message)
{
	return hal_aes_open(HAL_AES_GCM, message);
}

static enum rushmore_status aes_ccm_open(const struct hal_aead *message)
{
	return hal_aes_open(HAL_AES_CCM, message);
}

tr_cipher_fn *tr_cipher(unsigned int id)
{
	static tr_cipher_fn *const ciphers[] = {
		[RM_CIPHER_CHACHA20_POLY1305] = tr_chacha20_poly1305_open,
		[RM_CIPHER_AES_256_GCM] = aes_gcm_open,
		[RM_CIPHER_AES_256_CCM] = aes_ccm_open,
		[RM_CIPHER_VISUAL] = tr_visual_key_image,
	};

	return id < HAL_COUNT(ciphers) ? ciphers[id] : NULL;
}
