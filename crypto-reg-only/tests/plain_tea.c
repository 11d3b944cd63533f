// SPDX-License-Identifier: BSD-2-Clause
#include "plain_tea.h"

#define DELTA 0x9e3779b9U
#define CYCLES 32

typedef uint32_t __attribute__((aligned(1), may_alias)) any_word;

static uint32_t mix(uint32_t half, uint32_t sum, uint32_t a, uint32_t b)
{
	return ((half << 4) + a) ^ (half + sum) ^ ((half >> 5) + b);
}

void plain_tea_encrypt(const uint32_t key[4], const uint8_t *in, size_t size,
		       uint8_t *out)
{
	uint32_t k0 = key[0], k1 = key[1], k2 = key[2], k3 = key[3];

	for (size_t at = 0; at < size; at += 8) {
		uint32_t left = *(const any_word *)(in + at);
		uint32_t right = *(const any_word *)(in + at + 4);
		uint32_t sum = 0;

		for (int i = 0; i < CYCLES; i++) {
			sum += DELTA;
			left += mix(right, sum, k0, k1);
			right += mix(left, sum, k2, k3);
		}
		*(any_word *)(out + at) = left;
		*(any_word *)(out + at + 4) = right;
	}
}

void plain_tea_decrypt(const uint32_t key[4], const uint8_t *in, size_t size,
		       uint8_t *out)
{
	uint32_t k0 = key[0], k1 = key[1], k2 = key[2], k3 = key[3];

	for (size_t at = 0; at < size; at += 8) {
		uint32_t left = *(const any_word *)(in + at);
		uint32_t right = *(const any_word *)(in + at + 4);
		uint32_t sum = DELTA * CYCLES;

		for (int i = 0; i < CYCLES; i++) {
			right -= mix(left, sum, k2, k3);
			left -= mix(right, sum, k0, k1);
			sum -= DELTA;
		}
		*(any_word *)(out + at) = left;
		*(any_word *)(out + at + 4) = right;
	}
}
