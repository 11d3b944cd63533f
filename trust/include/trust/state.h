/* SPDX-License-Identifier: BSD-2-Clause */
/* Whom this device trusts, and its floors. Only the keeper reads or changes any of it. */
#ifndef TRUST_STATE_H
#define TRUST_STATE_H

#include <abi/flash.h>
#include <abi/policy.h>
#include <abi/trust.h>
#include <hal/crypto.h>
#include <rushmore/status.h>

/* What outlives a reboot, as the flash holds it up to the last rule. */
struct tr_record {
	struct rm_flash_head head;
	uint8_t tag[HAL_SHA256_SIZE]; /* the HMAC of it all, with zeros here */
	uint8_t root[HAL_KEY_SIZE];
	uint32_t root_version; /* of the image that brought it */
	uint32_t clock, clock_signer;
	uint32_t list_signer;
	/* When the lists that have been written are paid for, by that clock. */
	uint64_t lists_paid_at;
	struct rm_keyring keyring;
	struct rm_key keys[RM_MAX_KEYS];
	struct rm_policy list;
	struct rm_policy_rule rules[RM_POLICY_MAX_RULES];
};

struct tr_state {
	bool is_whole; /* nothing is trusted while it is not */
	struct rm_boot boot;
	unsigned int slot; /* of the record */
	/* The clock read `clock` when the secure timer read `clock_ticks`. */
	uint32_t clock, clock_signer;
	uint64_t clock_ticks;
	struct tr_record record;
};

/* The state, for the length of one errand. */
struct tr_context {
	struct tr_state *state;
	uint64_t ticks;
	const uint8_t *store_key;
};

_Static_assert(sizeof(struct tr_state) <= RM_FLASH_SLOT_SIZE, "it fits");

static inline size_t tr_record_size(const struct tr_record *record)
{
	return offsetof(struct tr_record, rules) +
	       record->list.rule_count * sizeof(*record->rules);
}

/* store.c. The first leaves zeros but for the head, if no record is this device's. */
bool tr_load(const struct tr_context *context);
/* Writes it to the flash, and only then makes it the state's. */
bool tr_store(const struct tr_context *context, struct tr_record *record);

/*
 * updates.c. The first takes a struct rm_boot and what follows it. The second takes
 * whatever RM_PTA_SET_POLICY does. Each object is aligned, and in secure memory.
 */
enum rushmore_status tr_start(const struct tr_context *context,
			      const void *object, size_t size, bool is_closed);
enum rushmore_status tr_update(const struct tr_context *context,
			       const void *object, size_t size);

#endif
