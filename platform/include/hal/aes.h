/* SPDX-License-Identifier: BSD-2-Clause */
/* AES-256. It may yield. */
#ifndef HAL_AES_H
#define HAL_AES_H

#include <abi/content.h>
#include <rushmore/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hal_aead {
	const uint32_t *key; /* 8 words */
	const uint32_t *nonce; /* 3 words */
	const void *aad;
	size_t aad_size;
	uint8_t *data;
	size_t size;
	const uint8_t *tag;
};

/* Each decrypts in place. After E_BAD_TAG or E_INTERNAL the data is as it was. */
enum rushmore_status hal_aes_ccm_open(const struct hal_aead *message);
enum rushmore_status hal_aes_gcm_open(const struct hal_aead *message);

#endif
