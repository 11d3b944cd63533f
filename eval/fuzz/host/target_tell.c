// SPDX-License-Identifier: BSD-2-Clause
/* A shielded app's message to a service and the reply, with Linux as the relay. */
#include <sodium.h>
#include <string.h>

#include "responder.h"
#include "shield.h"
#include "viewer.h"

static FUZZ_RESET struct {
	bool has_started;
	enum {
		NO_LINK,
		MAY_TELL,
		MAY_HEAR
	} state;
	struct fuzz_responder noise;
	struct rm_fetch_evidence evidence;
} links[2]; /* of an unshielded app, and of the shielded one */

static void fetch(struct fuzz_step *step, unsigned int n)
{
	const unsigned int app = n * FUZZ_SHIELDED;
	static struct rm_hello_args args = { .item = "keypad/ada" };
	struct rm_accept_args answer = { .header = fuzz_header(step),
					 .grant.terms.lifetime_ms = 1000 };
	struct rm_fetch_challenge challenge;
	struct rm_fetch_hello hello;
	uint8_t digest[RM_DIGEST_SIZE];

	if (!args.certificate.magic) {
		args.certificate = fuzz_certificate();
		fuzz_sign(&args.certificate, sizeof(args.certificate));
	}
	links[n].state = NO_LINK;
	RULE(FUZZ_ASK(app, RM_FETCH_HELLO, args, hello) &&
	     fuzz_answer_hello(&links[n].noise, &hello, &challenge));
	if (fuzz_one_in(step, 8))
		return;
	RULE(FUZZ_ASK(app, RM_FETCH_ATTEST, challenge, links[n].evidence) &&
	     fuzz_read_evidence(&links[n].noise, &links[n].evidence));
	hal_sha256(answer.grant.terms.content, &answer.header,
		   sizeof(answer.header));
	fuzz_seal_terms(&links[n].noise, &answer.grant);
	if (!fuzz_one_in(step, 8) &&
	    FUZZ_ASK(app, RM_FETCH_ACCEPT, answer, digest))
		links[n].state = MAY_TELL;
}

static void judge(unsigned int n, struct rm_fetch_message *sent,
		  uint32_t offset)
{
	struct rm_statement said = { RM_STATEMENT_MAGIC, RM_STATEMENT_VERSION,
				     .claims = links[n].evidence.claims };
	uint8_t *sealed = (uint8_t *)sent + sizeof(sent->grant),
		digest[HAL_SHA256_SIZE];

	RULE(n && links[n].state == MAY_TELL &&
	     offset <= FUZZ_CANVAS_SIZE - RM_MESSAGE_SIZE &&
	     offset % PAGE <= PAGE - RM_MESSAGE_SIZE);
	RULE(!crypto_aead_chacha20poly1305_ietf_decrypt(
		sealed, NULL, NULL, sealed, sizeof(*sent) - sizeof(sent->grant),
		NULL, 0, (uint8_t[RM_NONCE_SIZE]){ 0 }, links[n].noise.chain));
	memcpy(said.grant, links[n].noise.hash, sizeof(said.grant));
	memcpy(said.device, links[n].evidence.device, sizeof(said.device));
	memcpy(said.message, fuzz_canvas[offset / PAGE] + offset % PAGE,
	       RM_MESSAGE_SIZE);
	RULE(!memcmp(sent->message, said.message, RM_MESSAGE_SIZE));
	hal_sha256(digest, &said, offsetof(struct rm_statement, signature));
	RULE(!crypto_sign_verify_detached(sent->signature, digest,
					  sizeof(digest),
					  said.claims.receipt_key));
	links[n].state = MAY_HEAR;
}

static void tell(struct fuzz_step *step, unsigned int n)
{
	const uint32_t offset =
		PAGE * (1 + fuzz_one_in(step, 4)) - fuzz_byte(step);
	const uint32_t address[2] = { fuzz_one_in(step, 16) ?
					      fuzz_number(step) |
						      RM_SHIELD_PRIVATE_END :
					      FUZZ_CANVAS + offset };
	struct rm_fetch_message sent;

	memcpy(fuzz_canvas[0] + PAGE - FUZZ_STEP_SIZE * 2, step->bytes,
	       FUZZ_STEP_SIZE);
	if (fuzz_ask(n * FUZZ_SHIELDED, RM_FETCH_TELL, address,
		     fuzz_one_in(step, 16) ? fuzz_byte(step) % 8 : 4, &sent,
		     sizeof(sent)))
		judge(n, &sent, address[0] - FUZZ_CANVAS);
}

static void hear(struct fuzz_step *step, unsigned int n)
{
	const uint8_t plain[RM_MESSAGE_SIZE] = { fuzz_byte(step) };
	struct rm_fetch_reply genuine, given;
	uint8_t heard[RM_MESSAGE_SIZE];

	crypto_aead_chacha20poly1305_ietf_encrypt(
		(uint8_t *)&genuine, NULL, plain, sizeof(plain), NULL, 0, NULL,
		(uint8_t[RM_NONCE_SIZE]){ [4] = 1 }, links[n].noise.key);
	given = genuine;
	fuzz_spoil(step, &given, sizeof(given));
	if (FUZZ_ASK(n * FUZZ_SHIELDED, RM_FETCH_HEAR, given, heard))
		RULE(links[n].state == MAY_HEAR &&
		     !memcmp(&given, &genuine, sizeof(given)) &&
		     !memcmp(heard, plain, sizeof(plain)));
	else
		RULE(links[n].state != MAY_HEAR ||
		     memcmp(&given, &genuine, sizeof(given)));
	if (links[n].state == MAY_HEAR)
		links[n].state = NO_LINK;
}

static void step_tell(struct fuzz_step *step, uint8_t kind)
{
	const unsigned int n = kind % 8 != 0;

	if (!links->has_started)
		links->has_started = fuzz_start_shielded_app();
	if (kind < 80)
		fetch(step, n);
	if (kind >= 40 && kind < 170)
		tell(step, n);
	if (kind >= 140)
		hear(step, n);
}

static void prepare(void)
{
	fuzz_prepare_sessions();
	fuzz_end_shield(fuzz_start_shielded_app());
	fuzz_end_app(FUZZ_SHIELDED);
}

FUZZ_TARGET(service_tell) = {
	"tell",
	"an app's signed message to a content service, and the reply",
	prepare,
	step_tell,
};
