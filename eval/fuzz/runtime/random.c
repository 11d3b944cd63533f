// SPDX-License-Identifier: BSD-2-Clause
/*
 * The cipher, which checks that each key comes of the seed alone and is used
 * once. What the app gets as random must be the rest of the latest stream.
 */
#include <sodium.h>

#include "harness.h"

#define KEY_SIZE 32

static uint8_t next_key[KEY_SIZE];

void random_begin(uint8_t seed[KEY_SIZE])
{
	fuzz_fill(step, seed, sizeof(uint32_t));
	memcpy(next_key, seed, KEY_SIZE);
}

/* The child's stream must not be the one that its parent goes on with. */
void random_fork(void)
{
	memcpy(next_key, self->stream + KEY_SIZE, KEY_SIZE);
}

bool random_is_fresh(const void *bytes, uint32_t size)
{
	uint8_t *unused = self->stream + KEY_SIZE;
	const bool is_fresh = size <= sizeof(self->stream) - KEY_SIZE &&
			      !memcmp(bytes, unused, size);

	memset(unused, MARKER, sizeof(self->stream) - KEY_SIZE);
	return is_fresh;
}

void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4])
{
	const bool key_is_from_the_seed = !memcmp(key, next_key, KEY_SIZE);

	RULE(key_is_from_the_seed);
	RULE(size >= KEY_SIZE && size <= sizeof(self->stream));
	crypto_stream_chacha20_ietf(self->stream, size,
				    (const uint8_t[12]){ 0 }, next_key);
	memcpy(next_key, self->stream, KEY_SIZE);
	crypto_stream_chacha20_ietf_xor_ic(out, in, size,
					   (const uint8_t *)(counter + 1),
					   counter[0], (const uint8_t *)key);
}
