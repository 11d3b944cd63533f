/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef TRUST_CIPHER_H
#define TRUST_CIPHER_H

#include <hal/aes.h>
#include <rushmore/status.h>

/*
 * Turns a message, all in secure memory, into what the overlay draws. After
 * E_BAD_TAG or E_INTERNAL the message is as it was.
 */
typedef enum rushmore_status tr_cipher_fn(const struct hal_aead *message);

/* NULL unless this is an enum rm_cipher_id. */
tr_cipher_fn *tr_cipher(unsigned int id);

tr_cipher_fn tr_chacha20_poly1305_open;
tr_cipher_fn tr_visual_key_image;

/* XORs `data` with the stream of the message's key and nonce, from that block. */
void tr_chacha20(const struct hal_aead *message, uint32_t block, uint8_t *data,
		 size_t size);

#endif
