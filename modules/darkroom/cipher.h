/* SPDX-License-Identifier: BSD-2-Clause */
/* ChaCha20-Poly1305 with no associated data, in place. The tag follows the data. */
#ifndef DARKROOM_CIPHER_H
#define DARKROOM_CIPHER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TAG_SIZE 16

struct nonce {
	uint32_t column, row, is_history;
};

void cipher_seal(uint8_t *data, size_t size, const uint32_t key[8],
		 struct nonce nonce);
bool cipher_open(uint8_t *data, size_t size, const uint32_t key[8],
		 struct nonce nonce);

#endif
