/* SPDX-License-Identifier: BSD-2-Clause */
/* A content service's side of abi/fetch.h, on libsodium. */
#ifndef FUZZ_RESPONDER_H
#define FUZZ_RESPONDER_H

#include <abi/fetch.h>
#include <stdbool.h>

struct fuzz_responder {
	uint8_t hash[32], chain[32], key[32];
	uint64_t nonce;
};

/* Not yet signed. */
struct rm_server_certificate fuzz_certificate(void);
/* These decrypt in place, and fail unless the message is genuine. */
bool fuzz_answer_hello(struct fuzz_responder *noise,
		       struct rm_fetch_hello *hello,
		       struct rm_fetch_challenge *challenge);
bool fuzz_read_evidence(struct fuzz_responder *noise,
			struct rm_fetch_evidence *evidence);
void fuzz_seal_terms(const struct fuzz_responder *noise,
		     struct rm_fetch_grant *grant);

#endif
