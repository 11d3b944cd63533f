// SPDX-License-Identifier: BSD-2-Clause
/* The device's three steps of a handshake with a content service, and the two after. */
#include <hal/defence.h>
#include <string.h>
#include <trust/noise.h>

#include "tasks.h"

struct handshake {
	struct tr_noise noise;
	uint32_t signer; /* of the service's certificate */
};

_Static_assert(sizeof(struct handshake) == SB_HANDSHAKE_SIZE, "it fits");

static enum rushmore_status
check_service(struct sb_keeper_call *call,
	      const struct rm_server_certificate *certificate)
{
	const struct tr_context context = keeper_context(call);
	struct handshake *handshake = (void *)call->handshake;

	if (certificate->magic != RM_SERVER_MAGIC ||
	    certificate->version != RM_SERVER_VERSION || certificate->zero)
		return RUSHMORE_E_WRONG_SERVICE;
	handshake->signer = tr_signer_of(&context, RM_ROLE_SERVICE, certificate,
					 sizeof(*certificate));
	if (!RM_DEFENDS(service_certificate))
		return RUSHMORE_OK;
	return handshake->signer ? tr_judge_key(&context, RM_ROLE_SERVICE,
						handshake->signer) :
				   RUSHMORE_E_WRONG_SERVICE;
}

/* The content, or the service's key, may have been revoked. */
static enum rushmore_status vouch(const struct sb_keeper_call *call,
				  struct sb_opened *opened)
{
	const struct tr_context context = keeper_context(call);
	const struct handshake *handshake = (const void *)call->handshake;

	opened->voucher = (struct tr_voucher){ .kind = TR_FETCHED,
					       .signer = handshake->signer };
	memcpy(opened->voucher.name, opened->digest, sizeof(opened->digest));
	return RM_DEFENDS(service_certificate) ?
		       tr_vouch(&context, &opened->voucher) :
		       RUSHMORE_OK;
}

enum rushmore_status keeper_hello(struct sb_keeper_call *call)
{
	const struct rm_hello_args *args = (const void *)call->in;
	struct rm_fetch_hello *hello = (void *)call->out;
	struct tr_noise *noise = (void *)call->handshake;
	const enum rushmore_status status =
		check_service(call, &args->certificate);

	if (status)
		return status;
	memcpy(hello->item, args->item, sizeof(hello->item));
	memcpy(noise->ephemeral, call->random, sizeof(noise->ephemeral));
	return tr_noise_hello(noise, args->certificate.key, hello) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_HANDSHAKE;
}

static bool claim(const struct sb_keeper_call *call, struct rm_claims *claims)
{
	const struct rm_caller *caller = &call->caller;
	const uint32_t boot = keeper_state()->boot.flags;

	memcpy(claims->app, caller->name, sizeof(claims->app));
	memcpy(claims->measurement, caller->measurement,
	       sizeof(claims->measurement));
	claims->app_version = caller->version;
	claims->flags = (caller->anonymous ? 0 : RM_CLAIM_ATTESTED) |
			(caller->shielded ? RM_CLAIM_SHIELDED : 0) |
			(boot & RM_BOOT_RELEASE ? RM_CLAIM_RELEASE : 0) |
			(boot & RM_BOOT_CLOSED ? RM_CLAIM_CLOSED : 0);
	return hal_verifying_key(claims->receipt_key, call->receipt_seed);
}

enum rushmore_status keeper_attest(struct sb_keeper_call *call)
{
	struct rm_fetch_evidence *evidence = (void *)call->out;

	return claim(call, &evidence->claims) &&
			       tr_noise_evidence((void *)call->handshake,
						 call->device_key,
						 (const void *)call->in,
						 evidence) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_HANDSHAKE;
}

enum rushmore_status keeper_accept(struct sb_keeper_call *call)
{
	const struct tr_noise *noise = (const void *)call->handshake;
	struct rm_accept_args *args = (void *)call->in;
	const struct rm_terms *terms = &args->grant.terms;
	struct sb_opened *opened = (void *)call->out;

	if (!tr_noise_open_grant(noise, &args->grant))
		return RUSHMORE_E_BAD_HANDSHAKE;
	if (terms->zero)
		return RUSHMORE_E_BAD_GRANT;
	opened->header = args->header;
	opened->lifetime_ms = terms->lifetime_ms;
	memcpy(opened->key, terms->key, sizeof(opened->key));
	memcpy(opened->grant, noise->hash, sizeof(opened->grant));
	if (!hal_sha256(opened->digest, &opened->header,
			sizeof(opened->header)))
		return RUSHMORE_E_INTERNAL;
	return memcmp(opened->digest, terms->content, RM_DIGEST_SIZE) != 0 ?
		       RUSHMORE_E_WRONG_CONTENT :
	       keeper_check_header(&opened->header) ?:
						      vouch(call, opened);
}

enum rushmore_status keeper_tell(struct sb_keeper_call *call)
{
	const struct tr_noise *noise = (const void *)call->handshake;
	struct rm_statement said = { .magic = RM_STATEMENT_MAGIC,
				     .version = RM_STATEMENT_VERSION };
	struct rm_fetch_message *sent = (void *)call->out;
	uint8_t digest[HAL_SHA256_SIZE];

	memcpy(said.grant, noise->hash, sizeof(said.grant));
	memcpy(said.message, call->in, sizeof(said.message));
	memcpy(sent->message, call->in, sizeof(sent->message));
	return claim(call, &said.claims) &&
			       hal_agreeing_key(said.device,
						call->device_key) &&
			       hal_sha256(digest, &said,
					  offsetof(struct rm_statement,
						   signature)) &&
			       hal_sign(sent->signature, call->receipt_seed,
					digest) &&
			       tr_noise_seal_message(noise, sent) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_INTERNAL;
}

enum rushmore_status keeper_hear(struct sb_keeper_call *call)
{
	struct rm_fetch_reply *reply = (void *)call->in;

	if (!tr_noise_open_reply((const void *)call->handshake, reply))
		return RUSHMORE_E_BAD_HANDSHAKE;
	memcpy(call->out, reply->message, sizeof(reply->message));
	return RUSHMORE_OK;
}
