/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The device's own keys, one for each role. They derive from its unique key when
 * they are used, and are kept nowhere. Each function may yield.
 */
#ifndef TRUST_KEYS_H
#define TRUST_KEYS_H

#include <hal/crypto.h>

/* X25519, to which content keys are sent. */
bool tr_device_public_key(uint8_t public_key[HAL_KEY_SIZE]);
/* Fails on a low-order peer. */
bool tr_device_agree(uint8_t shared[HAL_KEY_SIZE],
		     const uint8_t peer[HAL_KEY_SIZE]);

/* Ed25519, which signs only receipts. */
bool tr_receipt_public_key(uint8_t public_key[HAL_KEY_SIZE]);
/* Fills in the last bytes of an object as trust/signed.h describes. */
bool tr_sign_receipt(void *receipt, size_t size);

#endif
