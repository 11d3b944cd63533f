// SPDX-License-Identifier: BSD-2-Clause
#include <trust/signed.h>

enum rushmore_status tr_check_signed(const void *object, size_t size,
				     uint8_t digest[HAL_SHA256_SIZE])
{
	const size_t body = size - HAL_SIGNATURE_SIZE;
	uint8_t unwanted[HAL_SHA256_SIZE];

	if (size <= HAL_SIGNATURE_SIZE)
		return RUSHMORE_E_BAD_SIGNATURE;
	if (!digest)
		digest = unwanted;
	if (!hal_sha256(digest, object, body))
		return RUSHMORE_E_INTERNAL;
	if (!hal_verify(hal_deployment_key(), digest,
			(const uint8_t *)object + body))
		return RUSHMORE_E_BAD_SIGNATURE;
	return RUSHMORE_OK;
}
