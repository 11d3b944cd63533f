// SPDX-License-Identifier: BSD-2-Clause
#include "reader.h"

#include <hal/timer.h>
#include <string.h>

#include "responder.h"

static FUZZ_RESET struct reader {
	uint32_t session;
	struct fuzz_held held[FUZZ_READER_CONTENTS];
	/* The first end of what it has read and then closed. */
	uint64_t closed_ends;
} readers[FUZZ_SESSIONS];

struct fuzz_held *fuzz_held(unsigned int app, unsigned int place)
{
	struct reader *reader = &readers[app];

	if (reader->session != fuzz_names.sessions[app])
		*reader = (struct reader){ .session = fuzz_names.sessions[app],
					   .closed_ends = HAL_NEVER };
	return &reader->held[place % FUZZ_READER_CONTENTS];
}

static void set_end(const struct reader *reader)
{
	uint64_t ends = reader->closed_ends;

	for (size_t i = 0; i < FUZZ_READER_CONTENTS; i++)
		if (reader->held[i].was_read)
			ends = HAL_MIN(ends, reader->held[i].ends);
	for (size_t slot = 0; slot < RM_SHIELD_SPACES; slot++)
		if (fuzz_spaces[slot].origin.session == reader->session)
			fuzz_spaces[slot].origin.ends = ends;
}

static void fetch(unsigned int app, const struct fuzz_content *content,
		  uint32_t lifetime_ms)
{
	static struct rm_hello_args args = { .item = "scan" };
	struct rm_accept_args answer = { .header = content->preamble.header };
	struct rm_terms *terms = &answer.grant.terms;
	struct rm_fetch_challenge challenge;
	struct rm_fetch_evidence evidence;
	struct rm_fetch_hello hello;
	struct fuzz_responder noise;
	uint8_t digest[RM_DIGEST_SIZE];

	if (!args.certificate.magic) {
		args.certificate = fuzz_certificate();
		fuzz_sign(&args.certificate, sizeof(args.certificate));
	}
	RULE(FUZZ_ASK(app, RM_FETCH_HELLO, args, hello));
	RULE(fuzz_answer_hello(&noise, &hello, &challenge));
	RULE(FUZZ_ASK(app, RM_FETCH_ATTEST, challenge, evidence));
	RULE(fuzz_read_evidence(&noise, &evidence));
	terms->lifetime_ms = lifetime_ms;
	memcpy(terms->content, content->digest, RM_DIGEST_SIZE);
	memcpy(terms->key, content->digest, RM_CONTENT_KEY_SIZE);
	fuzz_seal_terms(&noise, &answer.grant);
	RULE(FUZZ_ASK(app, RM_FETCH_ACCEPT, answer, digest));
}

void fuzz_get_grant(struct fuzz_step *step, unsigned int app,
		    struct fuzz_held *held)
{
	struct fuzz_content *content = &held->content;
	struct rm_content_header *header = &content->preamble.header;
	const uint32_t lifetime_ms = 1 + fuzz_byte(step);

	if (!header->magic || (!held->opens && fuzz_one_in(step, 2))) {
		*header = fuzz_header(step);
		header->salt[0] = held - readers[app].held;
		fuzz_grant(content, fuzz_apps[app % FUZZ_APPS].head.name);
	}
	if (fuzz_one_in(step, 4)) {
		RULE(!fuzz_open(app, &content->preamble, content->digest,
				sizeof(content->preamble)));
		held->ends = HAL_NEVER;
	} else {
		fetch(app, content, lifetime_ms);
		held->ends = hal_timer_now() + lifetime_ms * HAL_TICKS_PER_MS;
	}
	held->opens++;
	set_end(&readers[app]);
}

void fuzz_close(unsigned int app, struct fuzz_held *held)
{
	struct reader *reader = &readers[app];
	struct fuzz_request request = { app, fuzz_default_service, RM_CLOSE,
					held->content.digest,
					.args_size = RM_DIGEST_SIZE };

	RULE(!fuzz_send(&request) == !!held->opens);
	if (!held->opens || --held->opens || !held->was_read)
		return;
	reader->closed_ends = HAL_MIN(reader->closed_ends, held->ends);
	held->was_read = false;
}

void fuzz_note_read(unsigned int app, struct fuzz_held *held)
{
	held->was_read = true;
	set_end(&readers[app]);
}
