/* SPDX-License-Identifier: BSD-2-Clause */
/* What privileged code keeps of a signed object, so that the keeper can judge it again. */
#ifndef TRUST_VOUCHER_H
#define TRUST_VOUCHER_H

#include <abi/rights.h>

enum tr_kind {
	TR_CODE, /* an app or a module, which is revoked by its name and version */
	TR_CONTENT, /* whose name is its digest */
	TR_FETCHED /* the same, under a service's key and with no signature */
};

struct tr_voucher {
	uint8_t digest[32], signature[64];
	char name[RM_NAME_SIZE];
	uint32_t version, kind;
	uint32_t expires; /* as in a grant */
	/* The keeper sets these two. While the first is 0, it checks the signature. */
	uint32_t signer;
	uint64_t ends; /* by the secure timer */
};

#endif
