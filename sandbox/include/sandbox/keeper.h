/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The keeper reads headers, manifests and grants, speaks to a content service, and
 * signs. It is part of the firmware, which trusts its answers and lends it the device's
 * keys, but it runs in the sandbox. Each errand gets a new instance.
 */
#ifndef SANDBOX_KEEPER_H
#define SANDBOX_KEEPER_H

#include <abi/commands.h>
#include <abi/module.h>

#define SB_HANDSHAKE_SIZE 132

enum sb_task {
	/* out: the device's two public keys */
	SB_IDENTIFY,
	/* in: an object that ends in room for a signature. out: that object, signed */
	SB_SIGN,
	/* in: struct sb_launch. out: struct rm_launch_plan */
	SB_PLAN_LAUNCH,
	/* in: struct rm_module_manifest. out: the key of its grant, if it has one */
	SB_CHECK_MODULE,
	/* in: struct sb_totals. out: struct rm_receipt */
	SB_RECEIPT,
	/* in: struct rm_content_preamble. out: struct sb_opened */
	SB_OPEN,
	/* in and out are those of the three commands, but the last gives struct sb_opened. */
	SB_HELLO,
	SB_ATTEST,
	SB_ACCEPT,
	/* And so for these two, but the first takes the message itself. */
	SB_TELL,
	SB_HEAR,
};

struct sb_launch {
	struct rm_manifest manifest;
	uint32_t size; /* of all that is signed with it */
	uint32_t load_bias; /* Linux's */
};

struct sb_opened {
	struct rm_content_header header;
	uint8_t digest[RM_DIGEST_SIZE];
	uint32_t key[RM_CONTENT_KEY_SIZE / sizeof(uint32_t)];
	/* Of a service's grant. */
	uint8_t grant[RM_DIGEST_SIZE];
	uint32_t lifetime_ms;
};

/* An unbroken time in one view, with the same part uncovered. */
struct sb_spell {
	struct rm_view view;
	uint32_t pixels, frame;
	uint64_t ticks;
};

/* What the panel has shown under one of a content service's grants. */
struct sb_totals {
	uint8_t grant[RM_DIGEST_SIZE], content[RM_DIGEST_SIZE];
	uint64_t began, ticks, last_seen, now, ends;
	uint32_t lowest, highest;
	uint16_t frames, views;
	struct sb_spell longest;
};

struct sb_errand {
	enum sb_task task;
	const void *in; /* which is read once, and so may be shared */
	size_t in_size;
	void *out; /* which is written only if all goes well */
	size_t out_size; /* its room, and then how much came back */
	const struct rm_caller *caller;
	void *handshake; /* the keeper's own state, from one step to the next */
};

enum rushmore_status sb_ask_keeper(struct sb_errand *errand);

/* An errand as the keeper gets it, at SB_KEEPER_CALL. */
struct sb_keeper_call {
	_Alignas(8) uint8_t in[sizeof(struct rm_module_manifest)], out[288];
	uint32_t task, status, in_size, out_size;
	uint8_t device_key[32], receipt_seed[32], deployment_key[32],
		random[32];
	uint32_t handshake[SB_HANDSHAKE_SIZE / sizeof(uint32_t)];
	struct rm_caller caller;
	bool takes_any_service; /* only in the mutant firmware */
};

#define SB_KEEPER_CALL 0x400 /* in its block */

/* The firmware runs the keeper's sb_keep() in an instance. A host test calls it. */
bool sb_run_keeper(struct sb_keeper_call *call);
void sb_keep(struct sb_keeper_call *call);

#endif
