// SPDX-License-Identifier: BSD-2-Clause
/*
 * Gets a content key from a content service. Each caller has one handshake. A step
 * takes it out of the app and puts back the next, so none can run twice.
 */
#include <hal/defence.h>
#include <string.h>
#include <trust/keys.h>
#include <trust/memory.h>
#include <trust/signed.h>

#include "content.h"
#include "expiry.h"
#include "receipt.h"

static struct core_handshake *handshake_of(unsigned int slot)
{
	return &core_app(RM_DEFENDS(grant_owner) ? slot : 0)->handshake;
}

static bool take(unsigned int slot, enum core_step step,
		 struct core_handshake *taken)
{
	struct core_handshake *kept = handshake_of(slot);
	bool found;

	core_lock();
	found = kept->step == step;
	if (found) {
		*taken = *kept;
		if (RM_DEFENDS(grant_once))
			hal_wipe(kept, sizeof(*kept));
	}
	core_unlock();
	return found;
}

/* Keeps the handshake if its step went well, and wipes the working copy. */
static bool put_back(unsigned int slot, struct core_handshake *handshake,
		     bool ok)
{
	if (ok) {
		core_lock();
		*handshake_of(slot) = *handshake;
		core_unlock();
	}
	hal_wipe(handshake, sizeof(*handshake));
	tr_wipe_stack();
	return ok;
}

static bool is_our_server(const struct rm_server_certificate *certificate)
{
	return certificate->magic == RM_SERVER_MAGIC &&
	       certificate->version == RM_SERVER_VERSION &&
	       !certificate->zero &&
	       (!tr_check_signed(certificate, sizeof(*certificate), NULL) ||
		!RM_DEFENDS(service_certificate));
}

enum rushmore_status rm_fetch_hello(const struct rm_caller *caller,
				    const struct rm_hello_args *args,
				    struct rm_fetch_hello *hello)
{
	struct core_handshake handshake = { .step = CORE_SENT_HELLO };
	bool ok;

	if (!is_our_server(&args->certificate))
		return RUSHMORE_E_WRONG_SERVICE;
	memcpy(hello->item, args->item, sizeof(hello->item));
	ok = tr_noise_hello(&handshake.noise, args->certificate.key, hello);
	/* Nobody has seen the ephemeral key yet, so no answer is older. */
	handshake.began = hal_timer_now();
	return put_back(caller->slot, &handshake, ok) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_HANDSHAKE;
}

enum rushmore_status rm_fetch_attest(const struct rm_caller *caller,
				     const struct rm_fetch_challenge *challenge,
				     struct rm_fetch_evidence *evidence)
{
	struct rm_claims *claims = &evidence->claims;
	struct core_handshake handshake;
	bool ok;

	if (!take(caller->slot, CORE_SENT_HELLO, &handshake))
		return RUSHMORE_E_NO_HANDSHAKE;
	memcpy(claims->app, caller->name, sizeof(claims->app));
	memcpy(claims->measurement, caller->measurement,
	       sizeof(claims->measurement));
	claims->app_version = caller->version;
	claims->flags = caller->anonymous ? 0 : RM_CLAIM_ATTESTED;
	claims->flags |= caller->shielded ? RM_CLAIM_SHIELDED : 0;
	handshake.step = CORE_SENT_EVIDENCE;
	ok = tr_receipt_public_key(claims->receipt_key) &&
	     tr_noise_evidence(&handshake.noise, challenge, evidence);
	return put_back(caller->slot, &handshake, ok) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_HANDSHAKE;
}

static enum rushmore_status read_grant(const struct core_handshake *handshake,
				       struct rm_fetch_grant *grant,
				       struct core_content *content)
{
	const struct rm_terms *terms = &grant->terms;
	uint32_t lifetime_ms;

	if (!tr_noise_open_grant(&handshake->noise, grant))
		return RUSHMORE_E_BAD_HANDSHAKE;
	if (terms->zero)
		return RUSHMORE_E_BAD_GRANT;
	if (!hal_sha256_matches(terms->content, &content->header,
				sizeof(content->header)))
		return RUSHMORE_E_WRONG_CONTENT;
	memcpy(content->digest, terms->content, sizeof(content->digest));
	memcpy(content->key, terms->key, sizeof(content->key));
	lifetime_ms =
		RM_DEFENDS(grant_expiry) ? terms->lifetime_ms : UINT32_MAX;
	content->ends = handshake->began + lifetime_ms * HAL_TICKS_PER_MS;
	if (core_has_ended(content->ends))
		return RUSHMORE_E_EXPIRED;
	return core_check_header(&content->header);
}

enum rushmore_status rm_fetch_accept(const struct rm_caller *caller,
				     const struct rm_accept_args *args,
				     uint8_t digest[RM_DIGEST_SIZE])
{
	struct core_content content = { .opens = 1, .header = args->header };
	struct rm_fetch_grant grant = args->grant;
	struct core_handshake handshake;
	enum rushmore_status status;

	if (!take(caller->slot, CORE_SENT_EVIDENCE, &handshake))
		return RUSHMORE_E_NO_HANDSHAKE;
	status = read_grant(&handshake, &grant, &content);
	core_lock();
	if (!status)
		status = core_keep_locked(caller, &content);
	if (!status) {
		core_start_tally_locked(caller, content.digest,
					handshake.noise.hash, handshake.began);
		core_renew_locked(caller->slot, &content);
		memcpy(digest, content.digest, RM_DIGEST_SIZE);
	}
	core_unlock();
	hal_wipe(&content, sizeof(content));
	hal_wipe(&grant, sizeof(grant));
	put_back(caller->slot, &handshake, false);
	return status;
}
