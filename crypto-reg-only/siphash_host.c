// SPDX-License-Identifier: BSD-2-Clause
/* Portable rm_siphash128(), for host builds of the secure world. */
#include <gate/siphash.h>

#define BLOCK 8

static uint64_t load(const uint8_t *bytes, size_t from, size_t count)
{
	uint64_t word = 0;

	while (count--)
		word = word << 8 | bytes[from + count];
	return word;
}

static uint64_t rotate(uint64_t word, unsigned int count)
{
	return word << count | word >> (64 - count);
}

static void mix(uint64_t *a, uint64_t *b, unsigned int count)
{
	*a += *b;
	*b = rotate(*b, count) ^ *a;
}

static void run_rounds(uint64_t v[4], unsigned int rounds)
{
	while (rounds--) {
		mix(&v[0], &v[1], 13);
		mix(&v[2], &v[3], 16);
		v[0] = rotate(v[0], 32);
		mix(&v[0], &v[3], 21);
		mix(&v[2], &v[1], 17);
		v[2] = rotate(v[2], 32);
	}
}

static void absorb(uint64_t v[4], uint64_t block)
{
	v[3] ^= block;
	run_rounds(v, 2);
	v[0] ^= block;
}

static void squeeze(uint64_t v[4], uint8_t out[BLOCK])
{
	run_rounds(v, 4);
	for (unsigned int i = 0; i < BLOCK; i++)
		out[i] = (uint8_t)((v[0] ^ v[1] ^ v[2] ^ v[3]) >> (8 * i));
}

void rm_siphash128(uint8_t tag[16], const uint8_t key[16], uint64_t direction,
		   const void *message, size_t size)
{
	uint64_t k0 = load(key, 0, BLOCK), k1 = load(key, BLOCK, BLOCK);
	uint64_t v[4] = {
		k0 ^ 0x736f6d6570736575,
		k1 ^ 0x646f72616e646f6d ^ 0xee,
		k0 ^ 0x6c7967656e657261,
		k1 ^ 0x7465646279746573,
	};
	uint64_t total = BLOCK + (uint64_t)size;
	size_t done = 0;

	absorb(v, direction);
	for (; size - done >= BLOCK; done += BLOCK)
		absorb(v, load(message, done, BLOCK));
	absorb(v, load(message, done, size - done) | total << 56);
	v[2] ^= 0xee;
	squeeze(v, tag);
	v[1] ^= 0xdd;
	squeeze(v, tag + BLOCK);
}
