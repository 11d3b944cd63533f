/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What sets one chip apart from another: the stand-in for its fused key. */
#ifndef HW_RUSHMORE_DEVICE_SECRET_H
#define HW_RUSHMORE_DEVICE_SECRET_H

#define DEVICE_SECRET_SIZE 32
#define DERIVED_SIZE 32

typedef struct DeviceSecret {
	uint8_t bytes[DEVICE_SECRET_SIZE];
} DeviceSecret;

/* Reads the secret from @path, or draws a new one if @path is NULL. */
void device_secret_load(DeviceSecret *secret, const char *path, Error **errp);

/* HMAC-SHA-256 of @label under the secret. */
void device_secret_derive(const DeviceSecret *secret, const char *label,
			  uint8_t out[DERIVED_SIZE]);

#endif
