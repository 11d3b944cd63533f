// SPDX-License-Identifier: BSD-2-Clause
/* Any key, or none, may have signed an object. */
#include <trust/signed.h>

uint32_t tr_signer_of(const struct tr_context *context, enum rm_role role,
		      const void *object, size_t size)
{
	HOLDS(size >= HAL_SIGNATURE_SIZE);
	READS(object, size);
	return ANY(uint32_t);
}
