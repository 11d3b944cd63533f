// SPDX-License-Identifier: BSD-2-Clause
#include <abi/content.h>
#include <trust/cipher.h>

static enum rushmore_status from_aes(enum hal_aes_result result)
{
	if (result == HAL_AES_OK)
		return RUSHMORE_OK;
	return result == HAL_AES_FORGED ? RUSHMORE_E_BAD_TAG :
					  RUSHMORE_E_INTERNAL;
}

static enum rushmore_status aes_gcm_open(const struct hal_aead *message)
{
	return from_aes(hal_aes_open(HAL_AES_GCM, message));
}

static enum rushmore_status aes_ccm_open(const struct hal_aead *message)
{
	return from_aes(hal_aes_open(HAL_AES_CCM, message));
}

tr_cipher_fn *tr_cipher(unsigned int id)
{
	switch (id) {
	case RM_CIPHER_CHACHA20_POLY1305:
		return tr_chacha20_poly1305_open;
	case RM_CIPHER_AES_256_GCM:
		return aes_gcm_open;
	case RM_CIPHER_AES_256_CCM:
		return aes_ccm_open;
	case RM_CIPHER_VISUAL:
		return tr_visual_key_image;
	default:
		return NULL;
	}
}
