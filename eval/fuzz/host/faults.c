// SPDX-License-Identifier: BSD-2-Clause
/* A full heap, or a failure of the hardware, at a moment of the input's choice. */
#include <hal/private_keys.h>
#include <sodium.h>

#include "fuzz.h"

static FUZZ_RESET unsigned int calls_left;

void fuzz_fail_after(unsigned int calls)
{
	calls_left = calls;
}

bool fuzz_fails(void)
{
	return calls_left && !--calls_left;
}

/* The draws repeat, since they place shielded apps and an input must replay. */
bool fuzz_random(void *out, size_t size)
{
	static FUZZ_RESET uint64_t seed[randombytes_SEEDBYTES / 8];

	if (fuzz_fails())
		return false;
	seed[0]++;
	randombytes_buf_deterministic(out, size, (const uint8_t *)seed);
	return true;
}

bool fuzz_sha256(uint8_t *digest, const void *data, size_t size)
{
	return !fuzz_fails() && hal_sha256(digest, data, size);
}

bool fuzz_hmac_sha256(uint8_t *tag, const void *key, size_t key_size,
		      const void *data, size_t size)
{
	return !fuzz_fails() && hal_hmac_sha256(tag, key, key_size, data, size);
}
