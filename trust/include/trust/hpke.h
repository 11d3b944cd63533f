/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a permanent grant. */
#ifndef TRUST_HPKE_H
#define TRUST_HPKE_H

#include <abi/content.h>
#include <stdbool.h>

/* With the device's private key. */
bool tr_unwrap_key(uint32_t key[8], const struct rm_grant *grant,
		   const uint8_t device_key[32]);

#endif
