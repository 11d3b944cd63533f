// SPDX-License-Identifier: BSD-2-Clause
/* Judges a signed object by the keyring, the revocation list and the clock. */
#include <hal/defence.h>
#include <hal/private_keys.h>
#include <hal/timer.h>
#include <hal/util.h>
#include <string.h>
#include <trust/signed.h>

/* A thousandth too long, so that no crystal's error takes the clock past the true time. */
#define TICKS_PER_SECOND (1001 * HAL_TICKS_PER_MS)

uint32_t tr_now(const struct tr_context *context)
{
	const struct tr_state *state = context->state;

	return HAL_MIN(state->clock + (context->ticks - state->clock_ticks) /
					      TICKS_PER_SECOND,
		       RM_NEVER_EXPIRES - 1);
}

const struct rm_key *tr_find_key(const struct tr_record *record,
				 enum rm_role role, uint32_t signer)
{
	for (size_t i = 0; i < record->keyring.key_count; i++)
		if (record->keys[i].role == role &&
		    record->keys[i].generation + 1 == signer)
			return &record->keys[i];
	return NULL;
}

static uint32_t find_signer(const struct tr_record *record, enum rm_role role,
			    const uint8_t *digest, const uint8_t *signature)
{
	for (size_t i = 0; i < record->keyring.key_count; i++)
		if ((record->keys[i].role == role || !RM_DEFENDS(roles)) &&
		    hal_verify(record->keys[i].key, digest, signature))
			return record->keys[i].generation + 1;
	return 0;
}

uint32_t tr_signer_of(const struct tr_context *context, enum rm_role role,
		      const void *object, size_t size)
{
	const size_t body = size - HAL_SIGNATURE_SIZE;
	uint8_t digest[HAL_SHA256_SIZE];

	return hal_sha256(digest, object, body) ?
		       find_signer(&context->state->record, role, digest,
				   (const uint8_t *)object + body) :
		       0;
}

enum rushmore_status tr_judge_key(const struct tr_context *context,
				  enum rm_role role, uint32_t signer)
{
	const struct rm_key *key =
		tr_find_key(&context->state->record, role, signer);

	if (!key)
		return signer ? RUSHMORE_E_KEY_REVOKED :
				RUSHMORE_E_BAD_SIGNATURE;
	return key->expires <= tr_now(context) && RM_DEFENDS(signed_time) ?
		       RUSHMORE_E_KEY_EXPIRED :
		       RUSHMORE_OK;
}

static enum rushmore_status judge_by_list(const struct tr_record *record,
					  const struct tr_voucher *voucher)
{
	const bool is_content = voucher->kind != TR_CODE;

	if ((is_content && !RM_DEFENDS(content_policy)) ||
	    (!is_content && !RM_DEFENDS(module_policy)))
		return RUSHMORE_OK;
	for (size_t i = 0; i < record->list.rule_count; i++) {
		const struct rm_policy_rule *rule = &record->rules[i];

		if (is_content != !!(rule->flags & RM_POLICY_CONTENT) ||
		    memcmp(rule->name, voucher->name, sizeof(rule->name)) != 0)
			continue;
		if (is_content || rule->flags & RM_POLICY_REVOKED)
			return RUSHMORE_E_REVOKED;
		if (voucher->version < rule->min_version)
			return RUSHMORE_E_TOO_OLD;
	}
	return RUSHMORE_OK;
}

enum rushmore_status tr_vouch(const struct tr_context *context,
			      struct tr_voucher *voucher)
{
	const struct tr_record *record = &context->state->record;
	const enum rm_role role = voucher->kind == TR_CODE ? RM_ROLE_APPS :
				  voucher->kind == TR_CONTENT ?
							     RM_ROLE_CONTENT :
							     RM_ROLE_SERVICE;
	const uint32_t now = tr_now(context);
	enum rushmore_status status;

	if (!voucher->signer)
		voucher->signer = find_signer(record, role, voucher->digest,
					      voucher->signature);
	if (!voucher->signer && voucher->kind == TR_CODE &&
	    !(RM_DEFENDS(signature) && RM_DEFENDS(module_signature)))
		voucher->signer = record->keys->generation + 1;
	status = tr_judge_key(context, role, voucher->signer) ?:
			 judge_by_list(record, voucher);
	voucher->ends = HAL_NEVER;
	if (status || !voucher->expires || !RM_DEFENDS(signed_time))
		return status;
	if (voucher->expires <= now)
		return RUSHMORE_E_EXPIRED;
	voucher->ends = context->ticks +
			1000 * HAL_TICKS_PER_MS * (voucher->expires - now);
	return RUSHMORE_OK;
}
