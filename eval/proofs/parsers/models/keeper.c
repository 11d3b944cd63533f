// SPDX-License-Identifier: BSD-2-Clause
/* The keeper's instance, and trust/signed.c as keeper/voucher.c proves it to be. */
#include "keeper.h"

#include <string.h>

struct sb_keeper_call call;
bool is_vouched, is_certified;
static struct tr_state state;

bool run_errand(enum sb_task task)
{
	is_vouched = is_certified = is_opened = false;
	call.task = task;
	memset(call.out, 0, sizeof(call.out));
	sb_keep(&call);
	HOLDS(call.out_size <= sizeof(call.out));
	return !call.status;
}

struct tr_state *keeper_state(void)
{
	return &state;
}

uint32_t tr_now(const struct tr_context *context)
{
	return ANY(uint32_t);
}

enum rushmore_status tr_judge_key(const struct tr_context *context,
				  enum rm_role role, uint32_t signer)
{
	const enum rushmore_status status = ANY(enum rushmore_status);

	is_certified = !status && role == RM_ROLE_SERVICE;
	return status;
}

enum rushmore_status tr_vouch(const struct tr_context *context,
			      struct tr_voucher *voucher)
{
	const enum rushmore_status status = ANY(enum rushmore_status);

	/* With a signer, it would check no signature. */
	is_vouched =
		!status && (voucher->kind == TR_FETCHED ||
			    (voucher->kind == TR_CONTENT && !voucher->signer));
	voucher->signer = voucher->signer ?: ANY(uint32_t);
	voucher->ends = ANY(uint64_t);
	return status;
}
