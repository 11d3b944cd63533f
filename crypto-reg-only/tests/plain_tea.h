/* SPDX-License-Identifier: BSD-2-Clause */
/* TEA as one would write it in C: the gate's reference, and its baseline. */
#ifndef PLAIN_TEA_H
#define PLAIN_TEA_H

#include <stddef.h>
#include <stdint.h>

void plain_tea_encrypt(const uint32_t key[4], const uint8_t *in, size_t size,
		       uint8_t *out);
void plain_tea_decrypt(const uint32_t key[4], const uint8_t *in, size_t size,
		       uint8_t *out);

#endif
