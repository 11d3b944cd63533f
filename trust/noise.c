// SPDX-License-Identifier: BSD-2-Clause
/* The functions are those of the Noise specification, revision 34, section 5. */
#include <hal/private_keys.h>
#include <string.h>
#include <trust/noise.h>

#define PROTOCOL "Noise_XK_25519_ChaChaPoly_SHA256"
#define LONGEST_FIELD (sizeof(struct rm_claims) + RM_TAG_SIZE)

_Static_assert(sizeof(PROTOCOL) - 1 == HAL_SHA256_SIZE, "it needs no padding");

static bool mix_hash(struct tr_noise *noise, const void *data, size_t size)
{
	uint8_t input[HAL_SHA256_SIZE + LONGEST_FIELD];

	if (size > LONGEST_FIELD)
		return false;
	memcpy(input, noise->hash, HAL_SHA256_SIZE);
	memcpy(input + HAL_SHA256_SIZE, data, size);
	return hal_sha256(noise->hash, input, HAL_SHA256_SIZE + size);
}

static bool hmac(void *out, const uint8_t *key, const void *data, size_t size)
{
	return hal_hmac_sha256(out, key, HAL_SHA256_SIZE, data, size);
}

static bool mix_key(struct tr_noise *noise, const void *material, size_t size)
{
	uint8_t secret[HAL_SHA256_SIZE], second[HAL_SHA256_SIZE + 1] = { 0 };
	bool ok = hmac(secret, noise->chain, material, size) &&
		  hmac(second, secret, "\x01", 1);

	second[HAL_SHA256_SIZE] = 2;
	ok = ok && hmac(noise->key, secret, second, sizeof(second));
	memcpy(noise->chain, second, HAL_SHA256_SIZE);
	noise->nonce = 0;
	hal_wipe(secret, sizeof(secret));
	hal_wipe(second, sizeof(second));
	return ok;
}

/* Fails on a low-order peer. */
static bool mix_agreement(struct tr_noise *noise, const uint8_t *private_key,
			  const uint8_t *peer)
{
	uint8_t shared[HAL_KEY_SIZE];
	bool ok = hal_agree(shared, private_key, peer) &&
		  mix_key(noise, shared, sizeof(shared));

	hal_wipe(shared, sizeof(shared));
	return ok;
}

/* The tag goes after the `size` bytes at `offset` in the message. */
static bool encrypt_and_hash(struct tr_noise *noise, void *message,
			     size_t offset, size_t size)
{
	const struct hal_aead field = {
		.key = noise->key,
		.nonce = (const uint32_t[]){ 0, noise->nonce++, 0 },
		.aad = noise->hash,
		.aad_size = sizeof(noise->hash),
		.data = (uint8_t *)message + offset,
		.size = size,
	};

	return hal_aead_seal(&field, field.data + size) &&
	       mix_hash(noise, field.data, size + RM_TAG_SIZE);
}

#define ENCRYPT_AND_HASH(noise, message, field)                   \
	encrypt_and_hash(noise, message,                          \
			 offsetof(__typeof__(*(message)), field), \
			 sizeof((message)->field))

/* DecryptAndHash(), of an empty payload. */
static bool check_and_hash(struct tr_noise *noise, const uint8_t *tag)
{
	uint8_t nothing;
	const struct hal_aead field = {
		.key = noise->key,
		.nonce = (const uint32_t[]){ 0, noise->nonce++, 0 },
		.aad = noise->hash,
		.aad_size = sizeof(noise->hash),
		.data = &nothing,
		.tag = tag,
	};

	return hal_aead_open(&field) && mix_hash(noise, tag, RM_TAG_SIZE);
}

bool tr_noise_hello(struct tr_noise *noise, const uint8_t *service,
		    struct rm_fetch_hello *hello)
{
	memcpy(noise->hash, PROTOCOL, HAL_SHA256_SIZE);
	memcpy(noise->chain, PROTOCOL, HAL_SHA256_SIZE);
	return mix_hash(noise, RM_FETCH_PROLOGUE,
			sizeof(RM_FETCH_PROLOGUE) - 1) &&
	       mix_hash(noise, service, HAL_KEY_SIZE) &&
	       hal_agreeing_key(hello->ephemeral, noise->ephemeral) &&
	       mix_hash(noise, hello->ephemeral, HAL_KEY_SIZE) &&
	       mix_agreement(noise, noise->ephemeral, service) &&
	       ENCRYPT_AND_HASH(noise, hello, item);
}

/* Split() is MixKey() of nothing, and its second key is the service's. */
bool tr_noise_evidence(struct tr_noise *noise, const uint8_t *device_key,
		       const struct rm_fetch_challenge *challenge,
		       struct rm_fetch_evidence *evidence)
{
	bool ok =
		mix_hash(noise, challenge->ephemeral, HAL_KEY_SIZE) &&
		mix_agreement(noise, noise->ephemeral, challenge->ephemeral) &&
		check_and_hash(noise, challenge->tag) &&
		hal_agreeing_key(evidence->device, device_key) &&
		ENCRYPT_AND_HASH(noise, evidence, device) &&
		mix_agreement(noise, device_key, challenge->ephemeral) &&
		ENCRYPT_AND_HASH(noise, evidence, claims) &&
		mix_key(noise, "", 0);

	hal_wipe(noise->ephemeral, sizeof(noise->ephemeral));
	return ok;
}

static bool receive(const struct tr_noise *noise, uint32_t number, void *bytes,
		    size_t size)
{
	const struct hal_aead message = {
		.key = noise->key,
		.nonce = (const uint32_t[]){ 0, number, 0 },
		.data = bytes,
		.size = size - RM_TAG_SIZE,
		.tag = (uint8_t *)bytes + size - RM_TAG_SIZE,
	};

	return hal_aead_open(&message);
}

bool tr_noise_open_grant(const struct tr_noise *noise,
			 struct rm_fetch_grant *grant)
{
	return receive(noise, 0, grant, sizeof(*grant));
}

bool tr_noise_seal_message(const struct tr_noise *noise,
			   struct rm_fetch_message *message)
{
	const struct hal_aead sealed = {
		.key = (const void *)noise->chain,
		.nonce = (const uint32_t[]){ 0, 0, 0 },
		.data = (uint8_t *)message + sizeof(message->grant),
		.size = sizeof(message->message) + sizeof(message->signature),
	};

	memcpy(message->grant, noise->hash, sizeof(message->grant));
	return hal_aead_seal(&sealed, message->tag);
}

bool tr_noise_open_reply(const struct tr_noise *noise,
			 struct rm_fetch_reply *reply)
{
	return receive(noise, 1, reply, sizeof(*reply));
}
