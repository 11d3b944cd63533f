/* SPDX-License-Identifier: BSD-2-Clause */
/* A server that will seal and grant anything, on libsodium and OpenSSL. */
#ifndef FUZZ_SEALER_H
#define FUZZ_SEALER_H

#include <abi/content.h>

#include "fuzz.h"

/* The key is the digest, so that equal headers are the same content. */
struct fuzz_content {
	struct rm_content_preamble preamble;
	uint8_t digest[RM_DIGEST_SIZE];
};

/* A header that is sound. */
struct rm_content_header fuzz_header(struct fuzz_step *step);
/* Completes a grant, but for its signature. */
void fuzz_wrap_for_device(struct rm_grant *grant, const uint8_t *key);
/* Completes content that has a header. */
void fuzz_grant(struct fuzz_content *content, const char *app);
/* Whether this is a grant of that content to that app on this device. */
bool fuzz_is_granted(const struct rm_content_preamble *preamble,
		     const uint8_t *digest, const char *app);
/* A sealed frame, to be freed, whose plain bytes are `pattern` over and over. */
struct ch_shared fuzz_seal_frame(const struct fuzz_content *content,
				 uint32_t frame, const void *pattern,
				 size_t pattern_size);

#endif
