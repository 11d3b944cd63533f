// SPDX-License-Identifier: BSD-2-Clause
/*
 * NEON sections, and OpenSSL's ChaCha20, Poly1305 and SHA-256 for them. The worlds
 * share NEON's registers and its controls, with which Linux could make us fault. So a
 * section sets what it needs, and puts all of it back.
 */
#include <arm.h>
#include <hal/cpu.h>
#include <hal/crypto.h>
#include <hal/defence.h>
#include <hal/simd.h>
#include <hal/user.h>

#include "neon.h"

#define OPENSSL_HAS_NEON 1
#define SHA256_BLOCK 64
/* They take about as long as ChaCha20 takes over a chunk. */
#define SHA256_BLOCKS_AT_ONCE 22U

/* OpenSSL's assembly chooses its path by this. */
extern unsigned int OPENSSL_armcap_P;
unsigned int OPENSSL_armcap_P = OPENSSL_HAS_NEON;

void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4]);
int poly1305_init(void *state, const void *key, void *routines);
void sha256_block_data_order_neon(uint32_t *state, const void *in,
				  size_t count);
void hal_fp_take(uint32_t cpacr, struct hal_normal_fp *saved);
void hal_fp_give_back(uint32_t cpsr, const struct hal_normal_fp *saved);

static struct hal_normal_fp saved[RM_CORES];

uint32_t hal_simd_begin(void)
{
	const uint32_t cpsr = read_cpsr();
	/* It is 0 at boot. */
	const uint32_t trusted = RM_DEFENDS(fp_controls) ? 0 : read_cpacr();

	asm volatile("cpsid if" ::: "memory");
	hal_fp_take(trusted ?: CPACR_ALL_OF_NEON, &saved[hal_core()]);
	return cpsr;
}

void hal_simd_end(uint32_t section)
{
	struct hal_normal_fp *theirs = &saved[hal_core()];

	if (!RM_DEFENDS(neon_restore))
		asm(".fpu neon\n\tvstm %0, {d18}" ::"r"(theirs->d + 18)
		    : "memory");
	hal_fp_give_back(section, theirs);
}

/* The build makes this OP-TEE's crypto_accel_sha256_compress() too. */
void hal_sha256_blocks(uint32_t state[8], const void *blocks, size_t count)
{
	for (size_t done = 0; done < count; done += SHA256_BLOCKS_AT_ONCE) {
		uint32_t section = hal_simd_begin();

		sha256_block_data_order_neon(
			state, (const uint8_t *)blocks + done * SHA256_BLOCK,
			MIN(count - done, SHA256_BLOCKS_AT_ONCE));
		hal_simd_end(section);
	}
}

void hal_simd_chacha20(uint8_t *data, size_t size, const uint32_t key[8],
		       const uint32_t counter[4])
{
	ChaCha20_ctr32(data, data, size, key, counter);
}

void hal_simd_poly1305_init(struct hal_poly1305 *mac, const uint32_t key[8])
{
	poly1305_init(mac->state, key, &mac->absorb);
}
