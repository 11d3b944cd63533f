/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Every signed object starts with a magic number of its own, which its reader
 * checks, and ends with the Ed25519 signature of the SHA-256 of all before it.
 * A *signer* is one more than a key's generation, and so is never 0.
 */
#ifndef TRUST_SIGNED_H
#define TRUST_SIGNED_H

#include <trust/state.h>
#include <trust/voucher.h>

/* It is never later than the true time. */
uint32_t tr_now(const struct tr_context *context);

/* NULL if the record has no such key. */
const struct rm_key *tr_find_key(const struct tr_record *record,
				 enum rm_role role, uint32_t signer);

/* Which key of that role signed an object, whether or not it has expired. 0 for none. */
uint32_t tr_signer_of(const struct tr_context *context, enum rm_role role,
		      const void *object, size_t size);

/* E_BAD_SIGNATURE for no signer, E_KEY_REVOKED or E_KEY_EXPIRED. */
enum rushmore_status tr_judge_key(const struct tr_context *context,
				  enum rm_role role, uint32_t signer);

/* Those three, E_REVOKED, E_TOO_OLD or E_EXPIRED. */
enum rushmore_status tr_vouch(const struct tr_context *context,
			      struct tr_voucher *voucher);

#endif
