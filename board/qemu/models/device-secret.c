// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "crypto/random.h"
#include "qapi/error.h"
#include "device-secret.h"

void device_secret_load(DeviceSecret *secret, const char *path, Error **errp)
{
	/* One byte more, to notice a file that is too long. */
	uint8_t bytes[DEVICE_SECRET_SIZE + 1];
	size_t size;
	FILE *file;

	if (!path) {
		qcrypto_random_bytes(secret->bytes, DEVICE_SECRET_SIZE, errp);
		return;
	}
	file = fopen(path, "rb");
	if (!file) {
		error_setg_errno(errp, errno,
				 "cannot open the device secret '%s'", path);
		return;
	}
	size = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	if (size == DEVICE_SECRET_SIZE)
		memcpy(secret->bytes, bytes, size);
	else
		error_setg(
			errp,
			"the device secret '%s' must be a file of exactly %d bytes",
			path, DEVICE_SECRET_SIZE);
}

void device_secret_derive(const DeviceSecret *secret, const char *label,
			  uint8_t out[DERIVED_SIZE])
{
	GHmac *hmac = g_hmac_new(G_CHECKSUM_SHA256, secret->bytes,
				 DEVICE_SECRET_SIZE);
	gsize size = DERIVED_SIZE;

	g_hmac_update(hmac, (const guchar *)label, strlen(label));
	g_hmac_get_digest(hmac, out, &size);
	g_hmac_unref(hmac);
}
