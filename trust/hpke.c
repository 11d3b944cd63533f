// SPDX-License-Identifier: BSD-2-Clause
/*
 * The recipient's side of one HPKE message (RFC 9180, base mode), with
 * DHKEM(X25519, HKDF-SHA256), HKDF-SHA256 and ChaCha20Poly1305.
 */
#include <hal/private_keys.h>
#include <hal/util.h>
#include <string.h>
#include <trust/hpke.h>

struct span {
	const void *bytes;
	size_t size;
};

#define LITERAL(text) ((struct span){ text, sizeof(text) - 1 })
#define WHOLE(object) ((struct span){ &(object), sizeof(object) })
#define NOTHING LITERAL("")

#define VERSION LITERAL("HPKE-v1")
#define KEM_SUITE LITERAL("KEM\x00\x20")
#define HPKE_SUITE LITERAL("HPKE\x00\x20\x00\x01\x00\x03")

/* The longest input is the grant's info with its labels. */
#define MAX_INPUT (RM_GRANT_INFO_SIZE + 32)

/* RFC 5869 reads an absent salt as this. */
static const uint8_t no_salt[HAL_SHA256_SIZE];

struct secrets {
	uint8_t dh[HAL_KEY_SIZE];
	uint8_t eae_prk[HAL_SHA256_SIZE];
	uint8_t shared[HAL_SHA256_SIZE];
	uint8_t secret[HAL_SHA256_SIZE];
	uint32_t key[8];
	uint32_t nonce[8]; /* the first three words */
};

static bool hmac_of_parts(void *out, const uint8_t *key,
			  const struct span *parts, size_t count)
{
	uint8_t input[MAX_INPUT];
	size_t size = 0;
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		ok = parts[i].size <= sizeof(input) - size;
		if (ok)
			memcpy(input + size, parts[i].bytes, parts[i].size);
		size += parts[i].size;
	}
	ok = ok && hal_hmac_sha256(out, key, HAL_SHA256_SIZE, input, size);
	hal_wipe(input, sizeof(input));
	return ok;
}

static bool extract(void *out, struct span suite, const uint8_t *salt,
		    struct span label, struct span ikm)
{
	const struct span parts[] = { VERSION, suite, label, ikm };

	return hmac_of_parts(out, salt, parts, HAL_COUNT(parts));
}

/* Writes one whole block of HKDF, of which the first `size` bytes count. */
static bool expand(void *out, struct span suite, const uint8_t *prk,
		   struct span label, struct span info, uint8_t size)
{
	const uint8_t length[2] = { 0, size };
	const struct span parts[] = { WHOLE(length), VERSION, suite,
				      label,	     info,    LITERAL("\x01") };

	return hmac_of_parts(out, prk, parts, HAL_COUNT(parts));
}

static bool decapsulate(struct secrets *s, const struct rm_grant *grant,
			const uint8_t *device_key)
{
	uint8_t context[2][HAL_KEY_SIZE];

	memcpy(context[0], grant->encapsulated, HAL_KEY_SIZE);
	memcpy(context[1], grant->device, HAL_KEY_SIZE);
	return hal_agree(s->dh, device_key, grant->encapsulated) &&
	       extract(s->eae_prk, KEM_SUITE, no_salt, LITERAL("eae_prk"),
		       WHOLE(s->dh)) &&
	       expand(s->shared, KEM_SUITE, s->eae_prk,
		      LITERAL("shared_secret"), WHOLE(context),
		      sizeof(s->shared));
}

static bool schedule_keys(struct secrets *s, struct span info)
{
	struct {
		uint8_t mode;
		uint8_t psk_id_hash[HAL_SHA256_SIZE];
		uint8_t info_hash[HAL_SHA256_SIZE];
	} context = { .mode = 0 };

	return extract(context.psk_id_hash, HPKE_SUITE, no_salt,
		       LITERAL("psk_id_hash"), NOTHING) &&
	       extract(context.info_hash, HPKE_SUITE, no_salt,
		       LITERAL("info_hash"), info) &&
	       extract(s->secret, HPKE_SUITE, s->shared, LITERAL("secret"),
		       NOTHING) &&
	       expand(s->key, HPKE_SUITE, s->secret, LITERAL("key"),
		      WHOLE(context), sizeof(s->key)) &&
	       expand(s->nonce, HPKE_SUITE, s->secret, LITERAL("base_nonce"),
		      WHOLE(context), RM_NONCE_SIZE);
}

bool tr_unwrap_key(uint32_t key[8], const struct rm_grant *grant,
		   const uint8_t device_key[32])
{
	struct secrets secrets;
	const struct hal_aead message = {
		.key = secrets.key,
		.nonce = secrets.nonce,
		.data = (uint8_t *)key,
		.size = RM_CONTENT_KEY_SIZE,
		.tag = grant->wrapped_key + RM_CONTENT_KEY_SIZE,
	};
	bool ok;

	memcpy(key, grant->wrapped_key, RM_CONTENT_KEY_SIZE);
	ok = decapsulate(&secrets, grant, device_key) &&
	     schedule_keys(&secrets,
			   (struct span){ grant, RM_GRANT_INFO_SIZE }) &&
	     hal_aead_open(&message);
	hal_wipe(&secrets, sizeof(secrets));
	return ok;
}
