// SPDX-License-Identifier: BSD-2-Clause
/* hal/simd.h in plain C and libsodium, asserting the rules of a section. */
#include <assert.h>
#include <hal/simd.h>
#include <sodium.h>
#include <string.h>

#include "display.h"

#define OPAQUE 0xff000000U

_Static_assert(sizeof(crypto_onetimeauth_poly1305_state) <=
		       sizeof(struct hal_poly1305),
	       "fits");

void (*host_after_copy)(const void *from);

static _Thread_local bool in_section;
static _Thread_local size_t section_bytes;
static _Thread_local const void *copied;

static void spend(size_t bytes)
{
	section_bytes += bytes;
	assert(in_section && section_bytes <= HAL_SIMD_CHUNK);
}

uint32_t hal_simd_begin(void)
{
	assert(!in_section);
	in_section = true;
	section_bytes = 0;
	copied = NULL;
	return 0;
}

void hal_simd_end(uint32_t section)
{
	(void)section;
	assert(in_section);
	in_section = false;
	if (copied && host_after_copy)
		host_after_copy(copied);
}

void hal_simd_copy(void *to, const void *from, size_t size)
{
	assert(size && size % HAL_SIMD_BLOCK == 0);
	spend(size);
	memcpy(to, from, size);
	copied = from;
}

void hal_simd_zero(void *to, size_t size)
{
	assert(size && size % HAL_SIMD_BLOCK == 0);
	spend(size);
	memset(to, 0, size);
}

static void spend_pixels(size_t count, size_t bits_each)
{
	assert(count && count % HAL_SIMD_PIXELS == 0);
	spend(count * bits_each / 8);
}

static uint32_t widen(uint32_t value, unsigned int bits)
{
	return value << (8 - bits) | value >> (2 * bits - 8);
}

void hal_simd_from_rgb565(uint32_t *to, const uint8_t *from, size_t count)
{
	spend_pixels(count, 16);
	for (size_t i = 0; i < count; i++) {
		uint32_t pixel = from[2 * i] | from[2 * i + 1] << 8;

		to[i] = OPAQUE | widen(pixel >> 11, 5) << 16 |
			widen(pixel >> 5 & 63, 6) << 8 | widen(pixel & 31, 5);
	}
}

void hal_simd_from_rgb888(uint32_t *to, const uint8_t *from, size_t count)
{
	spend_pixels(count, 24);
	for (size_t i = 0; i < count; i++, from += 3)
		to[i] = OPAQUE | from[0] << 16 | from[1] << 8 | from[2];
}

void hal_simd_from_grey8(uint32_t *to, const uint8_t *from, size_t count)
{
	spend_pixels(count, 8);
	for (size_t i = 0; i < count; i++)
		to[i] = OPAQUE | from[i] * 0x010101U;
}

void hal_simd_from_xrgb(uint32_t *to, const uint32_t *from, size_t count)
{
	assert(count);
	spend(count * sizeof(*from));
	for (size_t i = 0; i < count; i++)
		to[i] = OPAQUE | from[i];
}

void hal_simd_from_bits(uint32_t *to, const uint8_t *from, size_t count)
{
	spend_pixels(count, 1);
	for (size_t i = 0; i < count; i++)
		to[i] = from[i / 8] >> i % 8 & 1 ? OPAQUE : 0;
}

void hal_simd_from_inverse_bits(uint32_t *to, const uint8_t *from, size_t count)
{
	hal_simd_from_bits(to, from, count);
	for (size_t i = 0; i < count; i++)
		to[i] ^= OPAQUE;
}

void hal_simd_chacha20(uint8_t *data, size_t size, const uint32_t key[8],
		       const uint32_t counter[4])
{
	spend(size);
	crypto_stream_chacha20_ietf_xor_ic(data, data, size,
					   (const void *)(counter + 1),
					   counter[0], (const void *)key);
}

void hal_simd_poly1305_init(struct hal_poly1305 *mac, const uint32_t key[8])
{
	spend(0);
	crypto_onetimeauth_poly1305_init((void *)mac, (const void *)key);
}

void hal_simd_poly1305_update(struct hal_poly1305 *mac, const void *data,
			      size_t size)
{
	assert(size % HAL_POLY1305_BLOCK == 0);
	spend(size);
	crypto_onetimeauth_poly1305_update((void *)mac, data, size);
}

void hal_simd_poly1305_final(struct hal_poly1305 *mac, uint8_t tag[16])
{
	spend(0);
	crypto_onetimeauth_poly1305_final((void *)mac, tag);
}
