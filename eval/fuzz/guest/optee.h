/* SPDX-License-Identifier: BSD-2-Clause */
/* OP-TEE's own SMCs and messages, made without Linux's driver. */
#ifndef FUZZ_GUEST_OPTEE_H
#define FUZZ_GUEST_OPTEE_H

#include <abi/pta.h>

#include "../calls.h"

/* One core's part of the shared pool, and its session with the pseudo-TA. */
struct optee_client {
	const void *manifest; /* of the app that it launches */
	struct optee_pages *pages;
	uint32_t physical, session;
	unsigned long calls; /* not counting answers to RPCs */
};

/* `manifest` is signed, and `frames` are its pages. */
void optee_open(struct optee_client *client, unsigned int core,
		const void *manifest, size_t manifest_size,
		const uint32_t *frames);
void optee_close(struct optee_client *client);

/* A right call, with nothing but a value. */
void optee_reap(struct optee_client *client);
/* These return the session that they launched, or 0. */
uint32_t optee_launch(struct optee_client *client);
uint32_t optee_fuzz_message(struct optee_client *client, struct fuzz_step *step,
			    const struct fuzz_names *names);
void optee_fuzz_smc(struct optee_client *client, struct fuzz_step *step);

#endif
