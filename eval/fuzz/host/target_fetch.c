// SPDX-License-Identifier: BSD-2-Clause
/* A service's grants, with Linux as the relay and the clock moving on. */
#include <sodium.h>
#include <string.h>

#include "../../../platform/host/display.h"
#include "../../../rushmore-core/app.h"
#include "responder.h"
#include "viewer.h"

static FUZZ_RESET struct link {
	uint32_t session;
	struct fuzz_responder noise;
	uint64_t began;
	struct rm_fetch_challenge challenge;
	uint8_t receipt_key[HAL_KEY_SIZE];
	/* The service's last answer, and whether it is still to be used. */
	struct rm_accept_args answer;
	bool is_fresh;
	struct fuzz_content offered, open;
	uint64_t offer_ends, ends;
	bool was_shown;
} links[FUZZ_APPS];

static void seldom_spoil(struct fuzz_step *step, void *bytes, size_t size)
{
	if (fuzz_one_in(step, 4))
		fuzz_spoil(step, bytes, size);
}

static bool say_hello(struct fuzz_step *step, unsigned int app)
{
	static struct rm_server_certificate genuine;
	struct link *link = &links[app];
	struct rm_fetch_hello hello;
	struct rm_hello_args args = { .item = "scan" };

	if (!genuine.magic) {
		genuine = fuzz_certificate();
		fuzz_sign(&genuine, sizeof(genuine));
	}
	args.certificate = genuine;
	seldom_spoil(step, &args, sizeof(args));
	if (!FUZZ_ASK(app, RM_FETCH_HELLO, args, hello))
		return false;
	RULE(!memcmp(&args.certificate, &genuine, sizeof(genuine)));
	RULE(fuzz_answer_hello(&link->noise, &hello, &link->challenge));
	link->began = hal_timer_now();
	link->is_fresh = false;
	return true;
}

static void offer(struct fuzz_step *step, struct link *link)
{
	struct rm_content_header *header = &link->offered.preamble.header;
	struct rm_terms *terms = &link->answer.grant.terms;

	/* At times it renews what is open. */
	if (!header->magic || !fuzz_one_in(step, 2))
		*header = fuzz_header(step);
	seldom_spoil(step, header, offsetof(struct rm_content_header, salt));
	hal_sha256(link->offered.digest, header, sizeof(*header));
	*terms = (struct rm_terms){ .zero = fuzz_mostly(step, 0) };
	terms->lifetime_ms = fuzz_mostly(step, 4 * fuzz_byte(step));
	memcpy(terms->content, link->offered.digest, RM_DIGEST_SIZE);
	memcpy(terms->key, link->offered.digest, RM_CONTENT_KEY_SIZE);
	link->offer_ends = link->began + terms->lifetime_ms * HAL_TICKS_PER_MS;
	link->answer.header = *header;
	fuzz_seal_terms(&link->noise, &link->answer.grant);
	link->is_fresh = true;
}

static bool attest(struct fuzz_step *step, unsigned int app)
{
	struct link *link = &links[app];
	struct rm_fetch_challenge challenge = link->challenge;
	struct rm_fetch_evidence evidence;

	seldom_spoil(step, &challenge, sizeof(challenge));
	if (fuzz_one_in(step, 32))
		memset(challenge.ephemeral, 0, sizeof(challenge.ephemeral));
	if (!FUZZ_ASK(app, RM_FETCH_ATTEST, challenge, evidence))
		return false;
	RULE(!memcmp(&challenge, &link->challenge, sizeof(challenge)));
	RULE(fuzz_read_evidence(&link->noise, &evidence));
	RULE(!strcmp(evidence.claims.app, fuzz_apps[app].head.name));
	RULE(hal_sha256_matches(evidence.claims.measurement, &fuzz_apps[app],
				fuzz_manifest_size(&fuzz_apps[app]) -
					HAL_SIGNATURE_SIZE));
	memcpy(link->receipt_key, evidence.claims.receipt_key, HAL_KEY_SIZE);
	offer(step, link);
	return true;
}

static bool accept(struct fuzz_step *step, unsigned int app)
{
	struct link *link = &links[app];
	struct rm_accept_args args = links[app ^ fuzz_one_in(step, 16)].answer;
	uint8_t digest[RM_DIGEST_SIZE];

	seldom_spoil(step, &args, sizeof(args));
	if (!FUZZ_ASK(app, RM_FETCH_ACCEPT, args, digest))
		return false;
	RULE(link->is_fresh && !memcmp(&args, &link->answer, sizeof(args)));
	RULE(hal_timer_now() < link->offer_ends);
	link->is_fresh = false;
	link->open = link->offered;
	link->ends = link->offer_ends;
	return true;
}

static void show(struct fuzz_step *step, unsigned int app)
{
	struct link *link = &links[app];

	if (!link->ends || fuzz_show(step, app, &link->open))
		return;
	RULE(hal_timer_now() < link->ends);
	link->was_shown = true;
}

static void get_receipt(unsigned int app)
{
	const struct link *link = &links[app];
	struct rm_receipt receipt;
	uint8_t digest[HAL_SHA256_SIZE];

	if (!FUZZ_ASK(app, RM_SIGN_RECEIPT, link->open.digest, receipt))
		return;
	RULE(link->was_shown && receipt.longest.ms <= receipt.shown_ms &&
	     receipt.shown_ms <= receipt.age_ms);
	hal_sha256(digest, &receipt, offsetof(struct rm_receipt, signature));
	RULE(!crypto_sign_verify_detached(receipt.signature, digest,
					  sizeof(digest), link->receipt_key));
}

/* Whether the surface is an app's whose grant lasts, and is at this point. */
static bool lasts_at(const struct core_surface *s, int32_t x, int32_t y)
{
	return s->front.bytes && s->front.ends > hal_timer_now() &&
	       core_rect_contains(s->visible,
				  (struct core_rect){ x, y, x + 1, y + 1 });
}

static bool anything_lasts_at(int32_t x, int32_t y, bool is_opaque)
{
	for (unsigned int slot = 0; slot < FUZZ_SESSIONS; slot++) {
		for (size_t n = 0; n < RM_MAX_SURFACES; n++) {
			const struct core_surface *s =
				&core_app(slot)->surfaces[n];

			if (lasts_at(s, x, y) &&
			    (s->front.format == RM_FORMAT_PAIRS) != is_opaque)
				return true;
		}
	}
	return false;
}

static void check_corner(const struct link *link, const struct core_surface *s)
{
	const int32_t x = s->visible.left, y = s->visible.top;

	if (!memcmp(s->front.id.content, link->open.digest, RM_DIGEST_SIZE))
		RULE(s->front.ends == link->ends);
	/* A key image is clear in places. */
	if (!anything_lasts_at(x, y, false))
		RULE(anything_lasts_at(x, y, true) ==
		     !!host_display_overlay()[y * RM_PANEL_WIDTH + x]);
}

/* With no call from Linux, a picture goes when its grant ends, and no other. */
static void wait(uint32_t ms)
{
	/* So that the panel and the surfaces agree on where each is. */
	rm_flip();
	host_timer_advance(ms);
	host_display_refresh();
	fuzz_grants_may_have_ended = true;
	for (const struct link *link = links; link < links + FUZZ_APPS;
	     link++) {
		const struct core_app *app =
			core_app(link->session % MON_PROCESSES);

		for (size_t n = 0; n < RM_MAX_SURFACES; n++)
			if (app->surfaces[n].front.bytes)
				check_corner(link, &app->surfaces[n]);
	}
}

static void step_fetch(struct fuzz_step *step, uint8_t kind)
{
	unsigned int app = kind % 4 == 3;
	uint64_t ms;

	for (unsigned int n = 0; n < FUZZ_APPS; n++)
		if (links[n].session != fuzz_names.sessions[n])
			links[n] =
				(struct link){ .session =
						       fuzz_names.sessions[n] };
	if (fuzz_disturb(step, kind))
		return;
	if (kind < 48) {
		if (say_hello(step, app) && attest(step, app) &&
		    accept(step, app))
			show(step, app);
	} else if (kind < 56) {
		say_hello(step, app);
	} else if (kind < 72) {
		attest(step, app);
	} else if (kind < 88) {
		accept(step, app);
	} else if (kind < 144) {
		show(step, app);
	} else if (kind < 168) {
		get_receipt(app);
	} else if (kind < 184) {
		if (FUZZ_ASK(app, RM_TIME_LEFT, links[app].open.digest, ms))
			RULE(!ms == (hal_timer_now() >= links[app].ends));
	} else {
		wait(2 * fuzz_byte(step));
	}
}

FUZZ_TARGET(service_fetch) = {
	"service-fetch",
	"handshakes with a content service, grants that end, and receipts",
	fuzz_prepare_sessions,
	step_fetch,
};
