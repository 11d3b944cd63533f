/* SPDX-License-Identifier: BSD-2-Clause */
/* The keeper's tasks. Each finds `in` of the right size, and `out` all zeros. */
#ifndef KEEPER_TASKS_H
#define KEEPER_TASKS_H

#include <hal/private_keys.h>
#include <sandbox/keeper.h>
#include <trust/signed.h>

/* tasks.c: runs an errand. */
void sb_keep(struct sb_keeper_call *call);

/* start.c, or a host test's stand-in. */
struct tr_state *keeper_state(void);
const void *keeper_object(void);

static inline struct tr_context
keeper_context(const struct sb_keeper_call *call)
{
	return (struct tr_context){ keeper_state(), call->ticks,
				    call->store_key };
}

/* trust.c */
enum rushmore_status keeper_start(struct sb_keeper_call *call);
enum rushmore_status keeper_update(struct sb_keeper_call *call);
enum rushmore_status keeper_vouch(struct sb_keeper_call *call);
enum rushmore_status keeper_report(struct sb_keeper_call *call);
/* Whether anything may be done for the call's app, if it has one. */
enum rushmore_status keeper_admit(const struct sb_keeper_call *call);

/* tasks.c: signs the object in `out`, as trust/signed.h describes. */
enum rushmore_status keeper_sign(struct sb_keeper_call *call);

/* receipt.c */
enum rushmore_status keeper_receipt(struct sb_keeper_call *call);

/* header.c */
enum rushmore_status
keeper_check_header(const struct rm_content_header *header);

/* manifest.c */
enum rushmore_status keeper_plan_launch(struct sb_keeper_call *call);
/* How many pages a sound manifest of that size lists. 0 for any other. */
uint32_t keeper_count_pages(const struct rm_manifest *manifest, size_t size);

/* grants.c */
enum rushmore_status keeper_check_module(struct sb_keeper_call *call);
enum rushmore_status keeper_open(struct sb_keeper_call *call);

/* fetch.c */
enum rushmore_status keeper_hello(struct sb_keeper_call *call);
enum rushmore_status keeper_attest(struct sb_keeper_call *call);
enum rushmore_status keeper_accept(struct sb_keeper_call *call);
enum rushmore_status keeper_tell(struct sb_keeper_call *call);
enum rushmore_status keeper_hear(struct sb_keeper_call *call);

#endif
