/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DISPLAY_CIPHER_H
#define DISPLAY_CIPHER_H

#include <hal/aes.h>
#include <rushmore/status.h>

/*
 * Turns a message, all in secure memory, into what the overlay draws. After
 * E_BAD_TAG or E_INTERNAL the message is as it was.
 */
typedef enum rushmore_status rm_cipher_fn(const struct hal_aead *message);

/* NULL unless this is an enum rm_cipher_id. */
rm_cipher_fn *rm_cipher(unsigned int id);

rm_cipher_fn rm_chacha20_poly1305_open;
rm_cipher_fn rm_visual_key_image;

/* Encrypts in place, and writes the tag to `tag`, not to the message's. */
void rm_chacha20_poly1305_seal(const struct hal_aead *message, uint8_t *tag);

#endif
