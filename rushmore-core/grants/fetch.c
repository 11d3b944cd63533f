// SPDX-License-Identifier: BSD-2-Clause
/*
 * Gets a content key from a service. Each caller has one handshake. A step
 * takes it out of the table and puts back the next, so none can run twice.
 */
#include <hal/defence.h>
#include <string.h>

#include "internal.h"
#include "noise.h"

enum step {
	IDLE,
	SENT_HELLO,
	SENT_EVIDENCE
};

struct handshake {
	uint64_t began;
	enum step step;
	struct rm_noise noise;
};

static struct handshake handshakes[RM_MAX_CALLERS];

static struct handshake *handshake_of(unsigned int slot)
{
	return &handshakes[RM_DEFENDS(grant_owner) ? slot : 0];
}

void rm_forget_handshake_locked(unsigned int slot)
{
	hal_wipe(&handshakes[slot], sizeof(handshakes[slot]));
}

static bool take(unsigned int slot, enum step step, struct handshake *taken)
{
	struct handshake *kept = handshake_of(slot);
	bool found;

	rm_lock();
	found = kept->step == step;
	if (found) {
		*taken = *kept;
		if (RM_DEFENDS(grant_once))
			hal_wipe(kept, sizeof(*kept));
	}
	rm_unlock();
	return found;
}

/* Keeps the handshake if its step went well, and wipes the working copy. */
static bool put_back(unsigned int slot, struct handshake *handshake, bool ok)
{
	if (ok) {
		rm_lock();
		*handshake_of(slot) = *handshake;
		rm_unlock();
	}
	hal_wipe(handshake, sizeof(*handshake));
	rm_wipe_stack();
	return ok;
}

static bool is_our_service(const struct rm_service_certificate *certificate)
{
	uint8_t digest[HAL_SHA256_SIZE];

	return certificate->magic == RM_SERVICE_MAGIC &&
	       certificate->version == RM_SERVICE_VERSION &&
	       !certificate->zero &&
	       hal_sha256(digest, certificate,
			  offsetof(struct rm_service_certificate, signature)) &&
	       (hal_signed_by_deployment(digest, certificate->signature) ||
		!RM_DEFENDS(service_certificate));
}

enum rushmore_status rm_fetch_hello(const struct rm_caller *caller,
				    const struct rm_hello_args *args,
				    struct rm_fetch_hello *hello)
{
	struct handshake handshake = { .step = SENT_HELLO };
	bool ok;

	if (!is_our_service(&args->certificate))
		return RUSHMORE_E_WRONG_SERVICE;
	memcpy(hello->item, args->item, sizeof(hello->item));
	ok = rm_noise_hello(&handshake.noise, args->certificate.key, hello);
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
	struct handshake handshake;
	bool ok;

	if (!take(caller->slot, SENT_HELLO, &handshake))
		return RUSHMORE_E_NO_HANDSHAKE;
	memcpy(claims->app, caller->name, sizeof(claims->app));
	memcpy(claims->measurement, caller->measurement,
	       sizeof(claims->measurement));
	claims->app_version = caller->version;
	claims->flags = caller->anonymous ? 0 : RM_CLAIM_ATTESTED;
	handshake.step = SENT_EVIDENCE;
	ok = hal_receipt_public_key(claims->receipt_key) &&
	     rm_noise_evidence(&handshake.noise, challenge, evidence);
	return put_back(caller->slot, &handshake, ok) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_BAD_HANDSHAKE;
}

static enum rushmore_status read_grant(const struct handshake *handshake,
				       struct rm_fetch_grant *grant,
				       struct rm_content *content)
{
	const struct rm_terms *terms = &grant->terms;
	uint32_t lifetime_ms;

	if (!rm_noise_open_grant(&handshake->noise, grant))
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
	if (rm_has_ended(content->ends))
		return RUSHMORE_E_EXPIRED;
	return rm_check_header(&content->header);
}

enum rushmore_status rm_fetch_accept(const struct rm_caller *caller,
				     const struct rm_accept_args *args,
				     uint8_t digest[RM_DIGEST_SIZE])
{
	struct rm_content content = { .opens = 1, .header = args->header };
	struct rm_fetch_grant grant = args->grant;
	struct handshake handshake;
	enum rushmore_status status;

	if (!take(caller->slot, SENT_EVIDENCE, &handshake))
		return RUSHMORE_E_NO_HANDSHAKE;
	status = read_grant(&handshake, &grant, &content);
	rm_lock();
	if (!status)
		status = rm_keep_locked(caller, &content);
	if (!status) {
		rm_start_tally_locked(caller, content.digest,
				      handshake.noise.hash, handshake.began);
		rm_renew_locked(caller->slot, &content);
		memcpy(digest, content.digest, RM_DIGEST_SIZE);
	}
	rm_unlock();
	hal_wipe(&content, sizeof(content));
	hal_wipe(&grant, sizeof(grant));
	put_back(caller->slot, &handshake, false);
	return status;
}
