// SPDX-License-Identifier: BSD-2-Clause
/*
 * Bernstein's fast-key-erasure generator, on ChaCha20: each run of the cipher
 * first replaces its own key. The secure world's hardware gives the seed.
 */
#include "access.h"
#include "calls.h"

#define KEY_SIZE 32U
#define AT_ONCE 480U
#define GRND_FLAGS 7U

static uint32_t key[KEY_SIZE / sizeof(uint32_t)];

void rt_random_seed(const uint8_t seed[KEY_SIZE])
{
	memcpy(key, seed, sizeof(key));
}

static void wipe(void *secret, size_t size)
{
	memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

/* At most AT_ONCE bytes. */
void rt_random_locked(void *to, uint32_t size)
{
	static const uint32_t counter[4];
	uint8_t stream[KEY_SIZE + AT_ONCE];

	memset(stream, 0, KEY_SIZE + size);
	ChaCha20_ctr32(stream, stream, KEY_SIZE + size, key, counter);
	memcpy(key, stream, KEY_SIZE);
	memcpy(to, stream + KEY_SIZE, size);
	wipe(stream, KEY_SIZE + size);
}

int32_t rt_random_out(uint32_t to, uint32_t size)
{
	uint8_t bytes[AT_ONCE];
	uint32_t done = 0;

	size = HAL_MIN(size, (uint32_t)INT32_MAX);
	while (done < size) {
		uint32_t piece = HAL_MIN(size - done, AT_ONCE);

		rt_lock();
		rt_random_locked(bytes, piece);
		rt_unlock();
		if (!rt_write(to + done, bytes, piece))
			break;
		done += piece;
	}
	wipe(bytes, HAL_MIN(size, AT_ONCE));
	return done || !size ? (int32_t)done : -EFAULT;
}

int32_t rt_getrandom(struct rt_thread *thread, const uint32_t *args)
{
	if (!RM_DEFENDS(own_random))
		return rt_forward_as_listed(thread, args);
	return args[2] & ~GRND_FLAGS ? -EINVAL :
				       rt_random_out(args[0], args[1]);
}
