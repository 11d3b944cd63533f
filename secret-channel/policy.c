// SPDX-License-Identifier: BSD-2-Clause
/* The revocation list in force. It lasts until reset. */
#include <abi/policy.h>
#include <hal/lock.h>
#include <stdlib.h>
#include <string.h>
#include <trust/signed.h>

#include "channel.h"

static struct rm_policy *in_force;

static const struct rm_policy_rule *rules_of(const struct rm_policy *policy)
{
	return (const struct rm_policy_rule *)(policy + 1);
}

enum rushmore_status ch_judge(const char name[RM_NAME_SIZE], uint32_t version)
{
	for (unsigned int i = 0; in_force && i < in_force->rule_count; i++) {
		const struct rm_policy_rule *rule = &rules_of(in_force)[i];

		if (memcmp(rule->name, name, sizeof(rule->name)))
			continue;
		if (rule->flags & RM_POLICY_REVOKED)
			return RUSHMORE_E_REVOKED;
		if (version < rule->min_version)
			return RUSHMORE_E_TOO_OLD;
	}
	return RUSHMORE_OK;
}

static enum rushmore_status check(const struct rm_policy *policy, size_t size)
{
	if (policy->magic != RM_POLICY_MAGIC ||
	    policy->version != RM_POLICY_VERSION || !policy->serial ||
	    size != RM_POLICY_SIZE(policy->rule_count))
		return RUSHMORE_E_BAD_POLICY;
	for (unsigned int i = 0; i < policy->rule_count; i++)
		if (rules_of(policy)[i].flags & ~RM_POLICY_REVOKED)
			return RUSHMORE_E_BAD_POLICY;
	return tr_check_signed(policy, size, NULL);
}

/* Swaps `*policy` with the one in force, unless that one is newer. */
static enum rushmore_status replace(struct rm_policy **policy)
{
	uint32_t masks = hal_lock();
	struct rm_policy *old = in_force;
	bool stale = old && (*policy)->serial < old->serial;

	if (!old || (*policy)->serial > old->serial) {
		in_force = *policy;
		*policy = old;
	}
	hal_unlock(masks);
	return stale ? RUSHMORE_E_STALE_POLICY : RUSHMORE_OK;
}

static void enforce(struct ch_session *session)
{
	uint32_t masks = hal_lock();
	struct mon_process *process = session->process;

	if (process &&
	    (process->state == MON_READY || process->state == MON_LIVE)) {
		enum rushmore_status status =
			ch_judge(session->caller.name, session->caller.version);

		if (status != RUSHMORE_OK)
			mon_end_process(process, status, 0);
	}
	hal_unlock(masks);
}

enum rushmore_status ch_policy_set(struct ch_shared list)
{
	enum rushmore_status status;
	struct rm_policy *policy;

	if (list.size < RM_POLICY_SIZE(0) ||
	    list.size > RM_POLICY_SIZE(RM_POLICY_MAX_RULES))
		return RUSHMORE_E_BAD_POLICY;
	policy = malloc(list.size);
	if (!policy)
		return RUSHMORE_E_INTERNAL;
	memcpy(policy, list.bytes, list.size);

	status = check(policy, list.size);
	if (status == RUSHMORE_OK)
		status = replace(&policy);
	free(policy);
	if (status != RUSHMORE_OK)
		return status;

	for (unsigned int slot = 0; slot < MON_PROCESSES; slot++)
		enforce(&ch_sessions[slot]);
	ch_reap();
	return RUSHMORE_OK;
}
