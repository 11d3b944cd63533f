/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Work that runs on NEON. Linux's interrupts are masked from hal_simd_begin()
 * to hal_simd_end(), so a section takes at most HAL_SIMD_CHUNK bytes of input.
 * Everything else here may be called only inside a section.
 */
#ifndef HAL_SIMD_H
#define HAL_SIMD_H

#include <stddef.h>
#include <stdint.h>

#define HAL_SIMD_CHUNK 4096

uint32_t hal_simd_begin(void);
void hal_simd_end(uint32_t section);

/* The size is a multiple of this, and not zero. Each byte is read once. */
#define HAL_SIMD_BLOCK 128
void hal_simd_copy(void *to, const void *from, size_t size);
void hal_simd_zero(void *to, size_t size);

/* To ARGB8888. The count is a multiple of this, and not zero. */
#define HAL_SIMD_PIXELS 16
void hal_simd_from_rgb565(uint32_t *to, const uint8_t *from, size_t count);
void hal_simd_from_rgb888(uint32_t *to, const uint8_t *from, size_t count);
void hal_simd_from_grey8(uint32_t *to, const uint8_t *from, size_t count);
/* This one takes any count but zero, and only sets the alpha. */
void hal_simd_from_xrgb(uint32_t *to, const uint32_t *from, size_t count);
/* Bit 0 first. Black for a 1 and clear for a 0, or the other way about. */
void hal_simd_from_bits(uint32_t *to, const uint8_t *from, size_t count);
void hal_simd_from_inverse_bits(uint32_t *to, const uint8_t *from,
				size_t count);

/* RFC 8439. `counter` is the block number and then the nonce. */
void hal_simd_chacha20(uint8_t *data, size_t size, const uint32_t key[8],
		       const uint32_t counter[4]);

#define HAL_POLY1305_BLOCK 16

struct hal_poly1305 {
	_Alignas(16) uint8_t state[288];
};

void hal_simd_poly1305_init(struct hal_poly1305 *mac, const uint32_t key[8]);
/* Whole blocks only. */
void hal_simd_poly1305_update(struct hal_poly1305 *mac, const void *data,
			      size_t size);
void hal_simd_poly1305_final(struct hal_poly1305 *mac, uint8_t tag[16]);

#endif
