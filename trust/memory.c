// SPDX-License-Identifier: BSD-2-Clause
/* Copying and wiping, a chunk at a time so that Linux keeps its interrupts. */
#include <hal/crypto.h>
#include <hal/simd.h>
#include <hal/util.h>
#include <string.h>
#include <trust/memory.h>

/* More than the ciphers' deepest chain of calls uses. */
#define STACK_TO_WIPE 1536

static size_t next_chunk(size_t size)
{
	return HAL_MIN(size - size % HAL_SIMD_BLOCK, (size_t)HAL_SIMD_CHUNK);
}

void tr_copy(void *to, const void *from, size_t size)
{
	size_t done = 0;
	size_t chunk;

	for (; (chunk = next_chunk(size - done)); done += chunk) {
		uint32_t section = hal_simd_begin();

		hal_simd_copy((uint8_t *)to + done,
			      (const uint8_t *)from + done, chunk);
		hal_simd_end(section);
	}
	memcpy((uint8_t *)to + done, (const uint8_t *)from + done, size - done);
	/* The compiler must not go back to the source in place of the copy. */
	__asm__ volatile("" ::: "memory");
}

void tr_wipe(void *secret, size_t size)
{
	size_t done = 0;
	size_t chunk;

	for (; (chunk = next_chunk(size - done)); done += chunk) {
		uint32_t section = hal_simd_begin();

		hal_simd_zero((uint8_t *)secret + done, chunk);
		hal_simd_end(section);
	}
	hal_wipe((uint8_t *)secret + done, size - done);
}

__attribute__((noinline)) void tr_wipe_stack(void)
{
	uint32_t below[STACK_TO_WIPE / sizeof(uint32_t)];

	hal_wipe(below, sizeof(below));
}
