// SPDX-License-Identifier: BSD-2-Clause
/* RFC 8439 on OpenSSL's assembly, since libsodium has none for NEON. */
#include "cipher.h"

#include <sodium.h>
#include <string.h>

#define BLOCK 16

extern const unsigned int OPENSSL_armcap_P;
const unsigned int OPENSSL_armcap_P = 1; /* there is NEON */

struct poly1305 {
	void (*blocks)(void *state, const void *data, size_t size,
		       uint32_t pad_bit);
	void (*emit)(void *state, uint8_t tag[TAG_SIZE], const uint32_t pad[4]);
};

void ChaCha20_ctr32(void *out, const void *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4]);
int poly1305_init(void *state, const void *key, struct poly1305 *routines);

static void xor_stream(void *data, size_t size, const uint32_t *key,
		       struct nonce nonce, uint32_t block)
{
	ChaCha20_ctr32(data, data, size, key,
		       (const uint32_t[]){ block, nonce.column, nonce.row,
					   nonce.is_history });
}

static void make_tag(uint8_t *tag, const uint8_t *data, size_t size,
		     const uint32_t *key, struct nonce nonce)
{
	const size_t rest = size % BLOCK;
	const uint64_t sizes[2] = { 0, size };
	struct {
		uint64_t state[24];
		uint32_t key[8];
		uint8_t last[BLOCK];
	} mac = { 0 };
	struct poly1305 routines;

	xor_stream(mac.key, sizeof(mac.key), key, nonce, 0);
	poly1305_init(mac.state, mac.key, &routines);
	routines.blocks(mac.state, data, size - rest, 1);
	memcpy(mac.last, data + size - rest, rest);
	routines.blocks(mac.state, mac.last, rest ? BLOCK : 0, 1);
	routines.blocks(mac.state, sizes, sizeof(sizes), 1);
	routines.emit(mac.state, tag, mac.key + 4);
	sodium_memzero(&mac, sizeof(mac));
}

void cipher_seal(uint8_t *data, size_t size, const uint32_t key[8],
		 struct nonce nonce)
{
	xor_stream(data, size, key, nonce, 1);
	make_tag(data + size, data, size, key, nonce);
}

bool cipher_open(uint8_t *data, size_t size, const uint32_t key[8],
		 struct nonce nonce)
{
	uint8_t tag[TAG_SIZE];

	make_tag(tag, data, size, key, nonce);
	if (crypto_verify_16(tag, data + size))
		return false;
	xor_stream(data, size, key, nonce, 1);
	return true;
}
