// SPDX-License-Identifier: BSD-2-Clause
/* Picks an errand's task, and does the two that only use the keys. */
#include "tasks.h"

#include <abi/fetch.h>
#include <string.h>

enum rushmore_status keeper_sign(struct sb_keeper_call *call)
{
	const size_t body = call->out_size - HAL_SIGNATURE_SIZE;
	uint8_t digest[HAL_SHA256_SIZE];

	return hal_sha256(digest, call->out, body) &&
			       hal_sign(call->out + body, call->receipt_seed,
					digest) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_INTERNAL;
}

static enum rushmore_status identify(struct sb_keeper_call *call)
{
	if (call->in_size < call->out_size)
		return RUSHMORE_E_BAD_REQUEST;
	return hal_agreeing_key(call->out, call->device_key) &&
			       hal_verifying_key(call->out + HAL_KEY_SIZE,
						 call->receipt_seed) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_INTERNAL;
}

static enum rushmore_status sign(struct sb_keeper_call *call)
{
	call->out_size = call->in_size;
	memcpy(call->out, call->in, call->in_size);
	return keeper_sign(call);
}

_Static_assert(sizeof(struct sb_opened) <=
		       sizeof(((struct sb_keeper_call *)0)->out),
	       "it fits");

static const struct task {
	enum rushmore_status (*run)(struct sb_keeper_call *call);
	size_t in_size, out_size; /* 0 if it varies */
} tasks[] = {
	[SB_START] = { keeper_start, sizeof(bool), 0 },
	[SB_UPDATE] = { keeper_update, 0, 0 },
	[SB_VOUCH] = { keeper_vouch, sizeof(struct tr_voucher),
		       sizeof(struct tr_voucher) },
	[SB_REPORT] = { keeper_report, sizeof(struct rm_report),
			sizeof(struct rm_report) },
	[SB_IDENTIFY] = { identify, 0, 2 * HAL_KEY_SIZE },
	[SB_SIGN] = { sign, 0, 0 },
	[SB_PLAN_LAUNCH] = { keeper_plan_launch, sizeof(struct sb_launch),
			     sizeof(struct rm_launch_plan) },
	[SB_CHECK_MODULE] = { keeper_check_module,
			      sizeof(struct rm_module_manifest),
			      RM_CONTENT_KEY_SIZE },
	[SB_RECEIPT] = { keeper_receipt, sizeof(struct sb_totals),
			 sizeof(struct rm_receipt) },
	[SB_OPEN] = { keeper_open, sizeof(struct rm_content_preamble),
		      sizeof(struct sb_opened) },
	[SB_HELLO] = { keeper_hello, sizeof(struct rm_hello_args),
		       sizeof(struct rm_fetch_hello) },
	[SB_ATTEST] = { keeper_attest, sizeof(struct rm_fetch_challenge),
			sizeof(struct rm_fetch_evidence) },
	[SB_ACCEPT] = { keeper_accept, sizeof(struct rm_accept_args),
			sizeof(struct sb_opened) },
	[SB_TELL] = { keeper_tell, RM_MESSAGE_SIZE,
		      sizeof(struct rm_fetch_message) },
	[SB_HEAR] = { keeper_hear, sizeof(struct rm_fetch_reply),
		      RM_MESSAGE_SIZE },
};

void sb_keep(struct sb_keeper_call *call)
{
	const struct task *task = &tasks[call->task];

	call->out_size = task->out_size;
	call->status = task->in_size && task->in_size != call->in_size ?
			       RUSHMORE_E_BAD_COMMAND :
		       keeper_admit(call) ?:
					    task->run(call);
}
