/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The initiator of Noise_XK_25519_ChaChaPoly_SHA256. After a step
 * fails, the state is good only for wiping.
 */
#ifndef TRUST_NOISE_H
#define TRUST_NOISE_H

#include <abi/fetch.h>
#include <hal/crypto.h>

struct tr_noise {
	uint8_t hash[HAL_SHA256_SIZE];
	_Alignas(4) uint8_t
		chain[HAL_SHA256_SIZE]; /* in the end, the key for sending */
	uint32_t key[8];
	uint32_t nonce;
	uint8_t ephemeral[HAL_KEY_SIZE]; /* private; the caller draws it */
};

/* Each takes a message with its payload plain, and finishes it in place. */
bool tr_noise_hello(struct tr_noise *noise, const uint8_t *service,
		    struct rm_fetch_hello *hello);
bool tr_noise_evidence(struct tr_noise *noise, const uint8_t *device_key,
		       const struct rm_fetch_challenge *challenge,
		       struct rm_fetch_evidence *evidence);

/* Decrypts in place. */
bool tr_noise_open_grant(const struct tr_noise *noise,
			 struct rm_fetch_grant *grant);
/* The same, and each only once, since their nonces are fixed. */
bool tr_noise_seal_message(const struct tr_noise *noise,
			   struct rm_fetch_message *message);
bool tr_noise_open_reply(const struct tr_noise *noise,
			 struct rm_fetch_reply *reply);

#endif
