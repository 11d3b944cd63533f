// SPDX-License-Identifier: BSD-2-Clause
/* The deployment's public key and the device's private ones. */
#include <crypto/crypto.h>
#include <hal/crypto.h>
#include <hal/platform.h>
#include <initcall.h>
#include <kernel/dt.h>
#include <kernel/huk_subkey.h>
#include <libfdt.h>
#include <string.h>

static uint8_t signer[HAL_KEY_SIZE];

/* The device tree is as the boot chain left it until Linux starts. */
static TEE_Result read_signer(void)
{
	const void *tree = get_external_dt();
	const void *key = NULL;
	int size = 0;

	if (tree)
		key = fdt_getprop(tree, fdt_path_offset(tree, "/secure-chosen"),
				  "rushmore,signer", &size);
	if (!key || size != sizeof(signer))
		hal_panic(
			"the device tree has no /secure-chosen/rushmore,signer");
	memcpy(signer, key, sizeof(signer));
	return TEE_SUCCESS;
}
service_init(read_signer);

bool hal_signed_by_deployment(const uint8_t digest[HAL_SHA256_SIZE],
			      const uint8_t signature[HAL_SIGNATURE_SIZE])
{
	struct ed25519_public_key key = { .pub = signer };

	return !crypto_acipher_ed25519_verify(&key, digest, HAL_SHA256_SIZE,
					      signature, HAL_SIGNATURE_SIZE);
}

bool hal_agree(uint8_t shared[HAL_KEY_SIZE],
	       const uint8_t private_key[HAL_KEY_SIZE],
	       const uint8_t peer[HAL_KEY_SIZE])
{
	struct montgomery_keypair pair = { .priv = (uint8_t *)private_key };
	unsigned long size = HAL_KEY_SIZE;

	return !crypto_acipher_x25519_shared_secret(&pair, (void *)peer, shared,
						    &size);
}

/* Changing the label would orphan every grant ever made for a device. */
bool hal_device_agree(uint8_t shared[HAL_KEY_SIZE],
		      const uint8_t peer[HAL_KEY_SIZE])
{
	static const char label[] = "rushmore device key v1";
	uint8_t private_key[HAL_KEY_SIZE];
	bool agreed;

	agreed = !huk_subkey_derive(HUK_SUBKEY_UNIQUE_TA, label, sizeof(label),
				    private_key, sizeof(private_key)) &&
		 hal_agree(shared, private_key, peer);
	hal_wipe(private_key, sizeof(private_key));
	return agreed;
}

bool hal_device_public_key(uint8_t public_key[HAL_KEY_SIZE])
{
	static const uint8_t base_point[HAL_KEY_SIZE] = { 9 };

	return hal_device_agree(public_key, base_point);
}

/* LibTomCrypt's. OP-TEE's own interface can only draw a key at random. */
int tweetnacl_crypto_sk_to_pk(unsigned char *public_key,
			      const unsigned char *seed);

static bool derive_receipt_key(uint8_t *seed, uint8_t *public_key)
{
	static const char label[] = "rushmore receipt key v1";

	return !huk_subkey_derive(HUK_SUBKEY_UNIQUE_TA, label, sizeof(label),
				  seed, HAL_KEY_SIZE) &&
	       !tweetnacl_crypto_sk_to_pk(public_key, seed);
}

bool hal_receipt_public_key(uint8_t public_key[HAL_KEY_SIZE])
{
	uint8_t seed[HAL_KEY_SIZE];
	bool derived = derive_receipt_key(seed, public_key);

	hal_wipe(seed, sizeof(seed));
	return derived;
}

bool hal_sign_receipt(uint8_t signature[HAL_SIGNATURE_SIZE],
		      const uint8_t digest[HAL_SHA256_SIZE])
{
	uint8_t seed[HAL_KEY_SIZE], public_key[HAL_KEY_SIZE];
	struct ed25519_keypair pair = { .priv = seed, .pub = public_key };
	size_t size = HAL_SIGNATURE_SIZE;
	bool done = derive_receipt_key(seed, public_key) &&
		    !crypto_acipher_ed25519_sign(&pair, digest, HAL_SHA256_SIZE,
						 signature, &size);

	hal_wipe(seed, sizeof(seed));
	return done;
}
