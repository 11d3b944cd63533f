// SPDX-License-Identifier: BSD-2-Clause
#include "sealer.h"

#include <hal/private_keys.h>
#include <openssl/evp.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define HASH_SIZE 32

struct rm_content_header fuzz_header(struct fuzz_step *step)
{
	static const uint16_t sides[] = { 1, 2, 3, 8, 15, 16, 17, 40, 64, 130 };
	struct rm_content_header header = {
		.magic = RM_CONTENT_MAGIC,
		.version = RM_CONTENT_VERSION,
		.slice_count = 1,
	};

	header.format = 1 + fuzz_byte(step) % RM_FORMAT_FILE;
	header.cipher = 1 + fuzz_byte(step) % RM_CIPHER_AES_256_CCM;
	header.width = FUZZ_PICK(step, sides);
	header.height = FUZZ_PICK(step, sides);
	header.frame_count = 1 + fuzz_byte(step) % 3;
	if (fuzz_one_in(step, 64))
		header.width = RM_CONTENT_MAX_SIDE;
	if (header.format == RM_FORMAT_GREY8)
		header.window_high = 255;
	if (header.format == RM_FORMAT_GREY16)
		header.window_high = 4095;
	if (header.format == RM_FORMAT_FILE) {
		header.width = RM_FILE_WIDTH;
		header.height = RM_FILE_HEIGHT;
		header.file_size = header.frame_count * RM_STRIPE_SIZE - 1;
	}
	if (header.format != RM_FORMAT_PAIRS && !fuzz_one_in(step, 4))
		header.flags = RM_CONTENT_READABLE;
	if (header.format == RM_FORMAT_PAIRS) {
		header.cipher = RM_CIPHER_VISUAL;
		header.height += header.height % 2;
	}
	return header;
}

/* RFC 9180's LabeledExtract if `length` is 0, and else its LabeledExpand. */
static void labelled(uint8_t *out, const uint8_t *key, bool is_kem,
		     const char *label, const void *data, size_t size,
		     uint8_t length)
{
	static const uint8_t kem[] = "HPKE-v1KEM\0\x20";
	static const uint8_t suite[] = "HPKE-v1HPKE\0\x20\0\1\0\3";
	crypto_auth_hmacsha256_state state;

	crypto_auth_hmacsha256_init(&state, key, HASH_SIZE);
	crypto_auth_hmacsha256_update(&state, (uint8_t[]){ 0, length },
				      length ? 2 : 0);
	crypto_auth_hmacsha256_update(&state, is_kem ? kem : suite,
				      is_kem ? sizeof(kem) - 1 :
					       sizeof(suite) - 1);
	crypto_auth_hmacsha256_update(&state, (const uint8_t *)label,
				      strlen(label));
	crypto_auth_hmacsha256_update(&state, data, size);
	crypto_auth_hmacsha256_update(&state, (uint8_t[]){ 1 }, length ? 1 : 0);
	crypto_auth_hmacsha256_final(&state, out);
}

static const uint8_t no_salt[HASH_SIZE];

/* One ephemeral key serves every grant: nothing here is secret. */
static const struct encapsulation {
	uint8_t ephemeral[HAL_KEY_SIZE], device[HAL_KEY_SIZE];
	uint8_t secret[HASH_SIZE];
} * encapsulation(void)
{
	static struct encapsulation kept;
	uint8_t scalar[32] = { 1, 2, 3 }, value[HASH_SIZE];

	if (!sodium_is_zero(kept.secret, HASH_SIZE))
		return &kept;
	crypto_scalarmult_base(kept.ephemeral, scalar);
	RULE(hal_derive_key(kept.device, "rushmore device key v1", 23) &&
	     hal_agreeing_key(kept.device, kept.device));
	RULE(!crypto_scalarmult(value, scalar, kept.device));
	labelled(value, no_salt, true, "eae_prk", value, HASH_SIZE, 0);
	labelled(value, value, true, "shared_secret", &kept, 2 * HAL_KEY_SIZE,
		 HASH_SIZE);
	labelled(kept.secret, value, false, "secret", "", 0, 0);
	return &kept;
}

static void wrap(struct rm_grant *grant, const uint8_t *content_key)
{
	const uint8_t *secret = encapsulation()->secret;
	uint8_t context[1 + 2 * HASH_SIZE] = { 0 };
	uint8_t key[HASH_SIZE], nonce[HASH_SIZE];

	labelled(context + 1, no_salt, false, "psk_id_hash", "", 0, 0);
	labelled(context + 1 + HASH_SIZE, no_salt, false, "info_hash", grant,
		 RM_GRANT_INFO_SIZE, 0);
	labelled(key, secret, false, "key", context, sizeof(context), 32);
	labelled(nonce, secret, false, "base_nonce", context, sizeof(context),
		 RM_NONCE_SIZE);
	crypto_aead_chacha20poly1305_ietf_encrypt(
		grant->wrapped_key, NULL, content_key, RM_CONTENT_KEY_SIZE,
		NULL, 0, NULL, nonce, key);
}

void fuzz_wrap_for_device(struct rm_grant *grant, const uint8_t *key)
{
	memcpy(grant->device, encapsulation()->device, HAL_KEY_SIZE);
	memcpy(grant->encapsulated, encapsulation()->ephemeral, HAL_KEY_SIZE);
	wrap(grant, key);
}

void fuzz_grant(struct fuzz_content *content, const char *app)
{
	struct rm_grant *grant = &content->preamble.grant;

	hal_sha256(content->digest, &content->preamble.header,
		   sizeof(content->preamble.header));
	*grant = (struct rm_grant){ .magic = RM_GRANT_MAGIC,
				    .version = RM_GRANT_VERSION,
				    .one = 1 };
	memcpy(grant->content, content->digest, RM_DIGEST_SIZE);
	memcpy(grant->app, app, sizeof(grant->app));
	fuzz_wrap_for_device(grant, content->digest);
	fuzz_sign(grant, sizeof(*grant));
}

bool fuzz_is_granted(const struct rm_content_preamble *preamble,
		     const uint8_t *digest, const char *app)
{
	const struct rm_grant *grant = &preamble->grant;

	return hal_sha256_matches(digest, &preamble->header,
				  sizeof(preamble->header)) &&
	       !memcmp(grant->content, digest, RM_DIGEST_SIZE) &&
	       !memcmp(grant->device, encapsulation()->device, HAL_KEY_SIZE) &&
	       !strncmp(grant->app, app, RM_NAME_SIZE) &&
	       fuzz_is_signed(grant, sizeof(*grant));
}

struct aad {
	uint8_t digest[RM_DIGEST_SIZE];
	struct rm_stripe_label label;
};

static void encrypt_aes(bool ccm, const struct aad *aad, uint8_t *data,
			int size)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int written;

	EVP_EncryptInit(context, ccm ? EVP_aes_256_ccm() : EVP_aes_256_gcm(),
			NULL, NULL);
	EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, RM_NONCE_SIZE,
			    NULL);
	if (ccm)
		EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, RM_TAG_SIZE,
				    NULL);
	EVP_EncryptInit(context, NULL, aad->digest,
			(const uint8_t *)&aad->label);
	if (ccm)
		EVP_EncryptUpdate(context, NULL, &written, NULL, size);
	EVP_EncryptUpdate(context, NULL, &written, (const uint8_t *)aad,
			  sizeof(*aad));
	EVP_EncryptUpdate(context, data, &written, data, size);
	EVP_EncryptFinal(context, data, &written);
	EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, RM_TAG_SIZE,
			    data + size);
	EVP_CIPHER_CTX_free(context);
}

static void encrypt_stripe(unsigned int cipher, const struct aad *aad,
			   uint8_t *data, size_t size)
{
	if (cipher == RM_CIPHER_CHACHA20_POLY1305)
		crypto_aead_chacha20poly1305_ietf_encrypt(
			data, NULL, data, size, (const uint8_t *)aad,
			sizeof(*aad), NULL, (const uint8_t *)&aad->label,
			aad->digest);
	else if (cipher != RM_CIPHER_VISUAL)
		encrypt_aes(cipher == RM_CIPHER_AES_256_CCM, aad, data, size);
}

struct ch_shared fuzz_seal_frame(const struct fuzz_content *content,
				 uint32_t frame, const void *pattern,
				 size_t pattern_size)
{
	const struct rm_content_header *header = &content->preamble.header;
	size_t size = rm_sealed_frame_size(header);
	size_t left = rm_frame_size(header);
	uint8_t *sealed = calloc(size, 1), *at = sealed;
	struct aad aad = { .label.frame = frame };

	memcpy(aad.digest, content->digest, RM_DIGEST_SIZE);
	for (; left; aad.label.stripe++) {
		size_t part = left < RM_STRIPE_SIZE ? left : RM_STRIPE_SIZE;

		at = mempcpy(at, &aad.label, sizeof(aad.label));
		for (size_t done = 0; done < part; done += pattern_size)
			memcpy(at + done, pattern,
			       part - done < pattern_size ? part - done :
							    pattern_size);
		encrypt_stripe(header->cipher, &aad, at, part);
		at += part + RM_TAG_SIZE;
		left -= part;
	}
	return (struct ch_shared){ sealed, size };
}
