/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A revocation list, little-endian: struct rm_policy, its rules, and the
 * signature of both (trust/signed.h). A list replaces, whole, one of an older
 * key's or with a lower serial number.
 */
#ifndef ABI_POLICY_H
#define ABI_POLICY_H

#include <stdint.h>

#define RM_POLICY_MAGIC 0x4c504d52 /* "RMPL" */
#define RM_POLICY_VERSION 1
#define RM_POLICY_MAX_RULES 1500

/* No version of the app may run. */
#define RM_POLICY_REVOKED 1
/* Or else: the name is the digest of content, which may not be opened. */
#define RM_POLICY_CONTENT 2

struct rm_policy {
	uint32_t magic;
	uint16_t version;
	uint16_t rule_count;
	uint64_t serial; /* from 1 */
};

struct rm_policy_rule {
	char name[32]; /* as in the manifest */
	uint32_t min_version;
	uint32_t flags;
};

#define RM_POLICY_SIZE(rules)                                                 \
	(sizeof(struct rm_policy) + (rules) * sizeof(struct rm_policy_rule) + \
	 64)

#endif
