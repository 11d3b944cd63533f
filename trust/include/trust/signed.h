/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Every signed object starts with a magic number of its own, which its reader
 * checks, and ends with the Ed25519 signature of the SHA-256 of all before it.
 */
#ifndef TRUST_SIGNED_H
#define TRUST_SIGNED_H

#include <hal/crypto.h>
#include <rushmore/status.h>

/*
 * Whether the deployment signed an object, which is in secure memory. `digest`
 * gets what the signature covers, unless it is NULL. It may yield.
 * E_BAD_SIGNATURE, E_INTERNAL.
 */
enum rushmore_status tr_check_signed(const void *object, size_t size,
				     uint8_t digest[HAL_SHA256_SIZE]);

#endif
