// SPDX-License-Identifier: BSD-2-Clause
/* The tasks that keep, use and report the device's trust (trust/state.h). */
#include <string.h>

#include "tasks.h"

_Static_assert(sizeof(struct tr_state) <= SB_KEEPER_ROOM &&
		       sizeof(struct rm_boot) + RM_KEYRING_SIZE(RM_MAX_KEYS) +
				       RM_POLICY_SIZE(RM_POLICY_MAX_RULES) <=
			       SB_KEEPER_ROOM,
	       "each has room");

enum rushmore_status keeper_admit(const struct sb_keeper_call *call)
{
	const struct tr_context context = keeper_context(call);

	if (call->object_size > SB_KEEPER_ROOM)
		return RUSHMORE_E_BAD_POLICY;
	if (call->task != SB_START && !context.state->is_whole)
		return RUSHMORE_E_INTERNAL;
	/* Linux can stop the thread that would end a revoked key's apps. */
	return call->caller.signer ? tr_judge_key(&context, RM_ROLE_APPS,
						  call->caller.signer) :
				     RUSHMORE_OK;
}

enum rushmore_status keeper_start(struct sb_keeper_call *call)
{
	const struct tr_context context = keeper_context(call);

	return tr_start(&context, keeper_object(), call->object_size,
			*call->in);
}

enum rushmore_status keeper_update(struct sb_keeper_call *call)
{
	const struct tr_context context = keeper_context(call);

	return tr_update(&context, keeper_object(), call->object_size);
}

enum rushmore_status keeper_vouch(struct sb_keeper_call *call)
{
	const struct tr_context context = keeper_context(call);

	return tr_vouch(&context, memcpy(call->out, call->in, call->in_size));
}

enum rushmore_status keeper_report(struct sb_keeper_call *call)
{
	const struct tr_context context = keeper_context(call);
	const struct rm_boot *boot = &context.state->boot;
	const struct tr_record *record = &context.state->record;
	struct rm_report *report = (void *)call->out;

	*report = (struct rm_report){
		.magic = RM_REPORT_MAGIC,
		.version = RM_TRUST_VERSION,
		.flags = boot->flags,
		.image_version = boot->image_version,
		.image_floor = record->head.image_floor.value,
		.keyring_serial = record->keyring.serial,
		.list_generation = record->list_signer - !!record->list_signer,
		.clock = tr_now(&context),
		.list_serial = record->list.serial,
	};
	memcpy(report->nonce, call->in + offsetof(struct rm_report, nonce),
	       sizeof(report->nonce));
	memcpy(report->root, record->root, sizeof(report->root));
	memcpy(report->image_hash, boot->image_hash, sizeof(boot->image_hash));
	return keeper_sign(call);
}
