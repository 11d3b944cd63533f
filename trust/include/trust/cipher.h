/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef TRUST_CIPHER_H
#define TRUST_CIPHER_H

#include <hal/aes.h>

/*
 * Turns a message, all in secure memory, into what the overlay draws, by an enum rm_cipher_id. After
 * E_BAD_TAG or E_INTERNAL the message is as it was.
 */
enum rushmore_status tr_open(unsigned int cipher,
			     const struct hal_aead *message);

/* XORs `data` with the stream of the message's key and nonce, from that block. */
void tr_chacha20(const struct hal_aead *message, uint32_t block, uint8_t *data,
		 size_t size);

#endif
