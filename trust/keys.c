// SPDX-License-Identifier: BSD-2-Clause
#include <trust/keys.h>

/* Changing a label would orphan every grant or certificate made for a device. */
static const char device_label[] = "rushmore device key v1";
static const char receipt_label[] = "rushmore receipt key v1";

#define DERIVE(key, label) hal_derive_key(key, label, sizeof(label))

bool tr_device_agree(uint8_t shared[HAL_KEY_SIZE],
		     const uint8_t peer[HAL_KEY_SIZE])
{
	uint8_t key[HAL_KEY_SIZE];
	bool agreed = DERIVE(key, device_label) && hal_agree(shared, key, peer);

	hal_wipe(key, sizeof(key));
	return agreed;
}

bool tr_device_public_key(uint8_t public_key[HAL_KEY_SIZE])
{
	static const uint8_t base_point[HAL_KEY_SIZE] = { 9 };

	return tr_device_agree(public_key, base_point);
}

bool tr_receipt_public_key(uint8_t public_key[HAL_KEY_SIZE])
{
	uint8_t seed[HAL_KEY_SIZE];
	bool derived = DERIVE(seed, receipt_label) &&
		       hal_verifying_key(public_key, seed);

	hal_wipe(seed, sizeof(seed));
	return derived;
}

bool tr_sign_receipt(void *receipt, size_t size)
{
	const size_t body = size - HAL_SIGNATURE_SIZE;
	uint8_t seed[HAL_KEY_SIZE], digest[HAL_SHA256_SIZE];
	bool done = hal_sha256(digest, receipt, body) &&
		    DERIVE(seed, receipt_label) &&
		    hal_sign((uint8_t *)receipt + body, seed, digest);

	hal_wipe(seed, sizeof(seed));
	return done;
}
