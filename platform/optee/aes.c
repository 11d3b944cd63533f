// SPDX-License-Identifier: BSD-2-Clause
/* AES-CCM through OP-TEE's crypto API, which sends it to the CAAM's driver. */
#include <crypto/crypto.h>
#include <hal/aes.h>
#include <hal/crypto.h>
#include <malloc.h>
#include <string.h>
#include <util.h>

#define CACHE_LINE 32

enum rushmore_status hal_aes_ccm_open(const struct hal_aead *message)
{
	uint8_t *plain =
		memalign(CACHE_LINE, ROUNDUP(message->size, CACHE_LINE));
	void *context = NULL;
	size_t size = message->size;
	TEE_Result result;

	if (!plain)
		return RUSHMORE_E_INTERNAL;
	result = crypto_authenc_alloc_ctx(&context, TEE_ALG_AES_CCM);
	if (!result)
		result = crypto_authenc_init(
			context, TEE_MODE_DECRYPT, (const void *)message->key,
			HAL_KEY_SIZE, (const void *)message->nonce,
			RM_NONCE_SIZE, RM_TAG_SIZE, message->aad_size, size);
	if (!result) {
		result =
			crypto_authenc_update_aad(context, TEE_MODE_DECRYPT, message->aad, message->aad_size) ?:
				crypto_authenc_dec_final(
					context, message->data, size, plain,
					&size, message->tag, RM_TAG_SIZE);
		crypto_authenc_final(context);
	}
	if (!result)
		memcpy(message->data, plain, message->size);
	crypto_authenc_free_ctx(context);
	hal_wipe(plain, message->size);
	free(plain);

	if (result == TEE_ERROR_MAC_INVALID)
		return RUSHMORE_E_BAD_TAG;
	return result ? RUSHMORE_E_INTERNAL : RUSHMORE_OK;
}
