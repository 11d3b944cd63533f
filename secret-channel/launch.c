// SPDX-License-Identifier: BSD-2-Clause
/* From a manifest and a process's pages to a session with fresh keys, for as long as it is allowed. */
#include <abi/pta.h>
#include <abi/shield.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/mutex.h>
#include <hal/platform.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"

#define KEY_WORDS (RM_GATE_KEY_SIZE / sizeof(uint32_t))

_Static_assert(RM_MANIFEST_MAX_SEGMENTS <= IM_MAX_REGIONS, "an image has room");
_Static_assert(RM_GATE_MAC_SHARE == MON_MAC_KEY * RM_GATE_KEY_SIZE &&
		       RM_GATE_TEA_SHARE == MON_TEA_KEY * RM_GATE_KEY_SIZE,
	       "the page holds the shares in order");

/* A change of policy holds it too, so that no session is missed. */
static HAL_DEFINE_MUTEX(launching);

/* Both shares are random, so neither says anything of their XOR. */
static bool make_keys(struct mon_process *process)
{
	struct mon_secrets *secrets = &process->secrets;
	uint32_t key_page = IM_KEY_PAGE(process->slot);
	uint32_t page_shares[MON_KEYS][KEY_WORDS];
	bool made = hal_random(page_shares, sizeof(page_shares)) &&
		    hal_random(secrets->register_shares,
			       sizeof(secrets->register_shares));

	if (!RM_DEFENDS(share))
		memset(secrets->register_shares, 0,
		       sizeof(secrets->register_shares));
	if (made) {
		for (size_t i = 0; i < KEY_WORDS; i++)
			secrets->mac_key[i] =
				page_shares[MON_MAC_KEY][i] ^
				secrets->register_shares[MON_MAC_KEY][i];
		memcpy(process->shielded ? mon_page_bytes(process->key_page) :
					   hal_pool(key_page),
		       page_shares, sizeof(page_shares));
		hal_pool_publish(key_page, sizeof(page_shares));
	}
	hal_wipe(page_shares, sizeof(page_shares));
	return made;
}

static void describe_image(struct im_image *image, const struct ch_app *app,
			   uint32_t load_bias)
{
	const im_copy_t *copies = app->copies;

	for (unsigned int i = 0; i < app->manifest->segment_count; i++) {
		const struct rm_manifest_segment *segment =
			&app->manifest->segments[i];

		if (segment->kind != RM_SEGMENT_DATA || app->shielded)
			image->regions[image->region_count++] =
				(struct im_region){
					.start = segment->address + load_bias,
					.pages = segment->pages,
					.executable = segment->kind ==
						      RM_SEGMENT_CODE,
					.copies = copies,
				};
		copies += segment->pages;
	}
}

static void describe(struct ch_session *session, const struct ch_app *app,
		     const struct rm_launch_plan *plan)
{
	struct mon_process *process = session->process;

	session->caller = plan->caller;
	session->caller.slot = process->slot;
	memcpy(session->caller.measurement, app->voucher.digest,
	       HAL_SHA256_SIZE);
	session->caller.signer = app->voucher.signer;
	describe_image(&process->image, app, plan->load_bias);
	process->entry = plan->entry;
	process->gate = plan->gate;
	process->file_list = plan->file_list;
	process->shielded = app->shielded;
	process->copies = app->copies;
	process->hashes = ch_page_hash(app, 0);
}

/* Gives the process its two secure pages, and tells the runtime how to start. */
static enum rushmore_status prepare_shield(struct mon_process *process,
					   const struct ch_app *app,
					   uint32_t load_bias)
{
	uint32_t masks = hal_lock();
	struct rm_shield_start *start;

	process->key_page = mon_page_take();
	process->start_page = mon_page_take();
	hal_unlock(masks);
	if (!process->key_page || !process->start_page)
		return RUSHMORE_E_SHIELD_FULL;

	if (RM_DEFENDS(shield_exit)) {
		process->withdraw = ch_handler()->withdraw;
		process->is_withdrawing = ch_handler()->is_withdrawing;
	}
	start = mon_page_bytes(process->start_page);
	start->entry = process->entry;
	start->load_bias = load_bias;
	start->first_segment = process->image.regions[0].start;
	start->file_list = process->file_list;
	start->manifest = *app->manifest;
	if (app->manifest->flags & RM_MANIFEST_ENVIRONMENT)
		memcpy(start->environment, ch_page_hash(app, app->pages),
		       sizeof(start->environment) - 2);
#ifdef CFG_RM_MUTANT
	memcpy(start->defences_off, hal_defences_off, sizeof(hal_defences_off));
#endif
	return hal_random(start->seed, sizeof(start->seed)) ?
		       RUSHMORE_OK :
		       RUSHMORE_E_INTERNAL;
}

static enum rushmore_status open_session(struct ch_app *app,
					 const struct rm_launch_plan *plan,
					 uint32_t *id)
{
	struct ch_session *session = ch_session_reserve();
	enum rushmore_status status = RUSHMORE_OK;
	uint32_t masks;

	if (!session)
		return RUSHMORE_E_TOO_MANY_APPS;
	describe(session, app, plan);
	if (app->shielded)
		status = prepare_shield(session->process, app, plan->load_bias);
	if (status == RUSHMORE_OK && !make_keys(session->process))
		status = RUSHMORE_E_INTERNAL;

	masks = hal_lock();
	if (status == RUSHMORE_OK) {
		session->app = app;
		app->sessions++;
		session->process->state = MON_READY;
		*id = session->process->id;
	} else {
		ch_session_abandon(session);
	}
	hal_unlock(masks);
	if (status != RUSHMORE_OK)
		ch_reap();
	return status;
}

static enum rushmore_status launch(struct ch_shared shared,
				   struct ch_shared frames, uint32_t load_bias,
				   uint32_t *result)
{
	struct rm_launch_plan plan = { .load_bias = load_bias };
	struct rm_manifest *manifest;
	enum rushmore_status status;
	struct ch_app *app;

	if (shared.size < RM_MANIFEST_SIZE(1) ||
	    shared.size > RM_MANIFEST_SIZE(RM_MANIFEST_MAX_HASHES) ||
	    frames.size != RM_MANIFEST_PAGES(shared.size) * sizeof(uint32_t) ||
	    (uintptr_t)frames.bytes % sizeof(uint32_t))
		return RUSHMORE_E_BAD_MANIFEST;

	manifest = malloc(shared.size);
	if (!manifest)
		return RUSHMORE_E_INTERNAL;
	memcpy(manifest, shared.bytes, shared.size);
	status = ch_handler()->plan(manifest, shared.size, &plan);
	if (status) {
		free(manifest);
		return status;
	}

	status = ch_app_load(manifest, shared.size, &plan, frames.bytes, &app,
			     result);
	if (status == RUSHMORE_OK)
		return open_session(app, &plan, result);
	if (*result)
		*result += load_bias;
	return status;
}

enum rushmore_status ch_launch(struct ch_shared manifest,
			       struct ch_shared frames, uint32_t load_bias,
			       uint32_t *result)
{
	enum rushmore_status status;
	uint32_t masks;

	*result = 0;
	hal_mutex_lock(&launching);
	status = launch(manifest, frames, load_bias, result);
	hal_mutex_unlock(&launching);

	masks = hal_lock();
	if (status == RUSHMORE_OK)
		mon_counters.launches++;
	else
		hal_log_refusal(&mon_counters.launches_refused, "a launch",
				status, *result);
	hal_unlock(masks);
	return status;
}

enum rushmore_status ch_policy_set(struct ch_shared object)
{
	enum rushmore_status status;

	hal_mutex_lock(&launching);
	status = ch_handler()->manage(RM_PTA_SET_POLICY, object.bytes,
				      &object.size);
	for (size_t slot = 0; !status && slot < MON_PROCESSES; slot++) {
		struct ch_app *app = __atomic_load_n(&ch_sessions[slot].app,
						     __ATOMIC_RELAXED);
		const enum rushmore_status verdict =
			app ? ch_handler()->vouch(&app->voucher, NULL, 0) :
			      RUSHMORE_OK;
		const uint32_t masks = hal_lock();

		if (verdict && ch_sessions[slot].app)
			mon_end_process(ch_sessions[slot].process, verdict, 0);
		hal_unlock(masks);
	}
	hal_mutex_unlock(&launching);
	ch_reap();
	return status;
}
