/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The keeper reads headers, manifests and grants, checks every signature, speaks to a
 * content service, and signs. It is part of the firmware, which trusts its answers and
 * lends it the device's keys, but it runs in the sandbox. Each errand gets a new instance.
 * Only trust/state.h lasts, and only the first two tasks can write that, or the flash.
 */
#ifndef SANDBOX_KEEPER_H
#define SANDBOX_KEEPER_H

#include <abi/commands.h>
#include <abi/module.h>
#include <trust/voucher.h>

#define SB_HANDSHAKE_SIZE 136
#define SB_MOST_IN sizeof(struct rm_module_manifest)

enum sb_task {
	/* Each has an object, as trust/state.h says. in: whether the part is closed */
	SB_START,
	SB_UPDATE,
	/* in and out: struct tr_voucher */
	SB_VOUCH,
	/* in and out: struct rm_report */
	SB_REPORT,
	/* in: room for them. out: the device's two public keys */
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
	struct tr_voucher voucher;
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
	const void *object; /* which is also read once */
	size_t object_size;
};

enum rushmore_status sb_ask_keeper(struct sb_errand *errand);
/* As tr_vouch(). An object, if there is one, first gives its digest and signature. */
enum rushmore_status sb_vouch(struct tr_voucher *voucher, const void *object,
			      size_t size);

/* An errand as the keeper gets it, at SB_KEEPER_CALL. */
struct sb_keeper_call {
	uint8_t defences_off[128]; /* only in the mutant firmware */
	_Alignas(8) uint8_t in[SB_MOST_IN], out[336];
	uint32_t task, status, in_size, out_size, object_size;
	uint8_t device_key[32], receipt_seed[32], store_key[32], random[32];
	uint32_t handshake[SB_HANDSHAKE_SIZE / sizeof(uint32_t)];
	struct rm_caller caller;
	uint64_t ticks;
};

#define SB_KEEPER_CALL 0x400 /* in its block */
/* Its state and then the object, each in this much room, lie after its code. */
#define SB_KEEPER_ROOM 0x10000
#define SB_KEEPER_STATE (RM_MODULE_BASE + 0x40000)
#define SB_KEEPER_OBJECT (SB_KEEPER_STATE + SB_KEEPER_ROOM)

/* The firmware runs the keeper in an instance. A host test calls it. */
bool sb_run_keeper(struct sb_keeper_call *call, const void *object);

#endif
