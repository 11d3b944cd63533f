// SPDX-License-Identifier: BSD-2-Clause
/* The deployment's public key and the device's unique one. */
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

const uint8_t *hal_deployment_key(void)
{
	return signer;
}

bool hal_derive_key(uint8_t key[HAL_KEY_SIZE], const void *label, size_t size)
{
	return !huk_subkey_derive(HUK_SUBKEY_UNIQUE_TA, label, size, key,
				  HAL_KEY_SIZE);
}
