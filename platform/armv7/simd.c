// SPDX-License-Identifier: BSD-2-Clause
/* NEON sections, and OpenSSL's ChaCha20 and Poly1305 for them. */
#include <hal/simd.h>
#include <kernel/thread.h>

#define OPENSSL_HAS_NEON 1

/* OpenSSL's assembly chooses its path by this. */
extern unsigned int OPENSSL_armcap_P;
unsigned int OPENSSL_armcap_P = OPENSSL_HAS_NEON;

struct poly1305_routines {
	void (*blocks)(void *state, const void *data, size_t size,
		       uint32_t pad_bit);
	void (*emit)(void *state, uint8_t tag[16], const uint32_t pad[4]);
};

struct poly1305 {
	uint64_t state[24];
	struct poly1305_routines routines;
	uint32_t pad[4];
};

_Static_assert(sizeof(struct poly1305) <= sizeof(struct hal_poly1305), "fits");

void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4]);
int poly1305_init(void *state, const void *key,
		  struct poly1305_routines *routines);

/* OP-TEE saves Linux's registers here, and restores them before Linux runs. */
uint32_t hal_simd_begin(void)
{
	return thread_kernel_enable_vfp();
}

void hal_simd_end(uint32_t section)
{
	thread_kernel_disable_vfp(section);
}

void hal_simd_chacha20(uint8_t *data, size_t size, const uint32_t key[8],
		       const uint32_t counter[4])
{
	ChaCha20_ctr32(data, data, size, key, counter);
}

void hal_simd_poly1305_init(struct hal_poly1305 *mac, const uint32_t key[8])
{
	struct poly1305 *poly = (void *)mac;

	poly1305_init(poly->state, key, &poly->routines);
	for (size_t i = 0; i < 4; i++)
		poly->pad[i] = key[4 + i];
}

void hal_simd_poly1305_update(struct hal_poly1305 *mac, const void *data,
			      size_t size)
{
	struct poly1305 *poly = (void *)mac;

	poly->routines.blocks(poly->state, data, size, 1);
}

void hal_simd_poly1305_final(struct hal_poly1305 *mac, uint8_t tag[16])
{
	struct poly1305 *poly = (void *)mac;

	poly->routines.emit(poly->state, tag, poly->pad);
}
