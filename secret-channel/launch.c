// SPDX-License-Identifier: BSD-2-Clause
/* From a manifest and a process's pages to a session with fresh keys. */
#include <abi/shield.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/mutex.h>
#include <hal/platform.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"

#define KEY_WORDS (RM_GATE_KEY_SIZE / sizeof(uint32_t))

/* Where a shielded app goes that can go anywhere: one of 256 places. */
#define FIRST_BIAS 0x400000U
#define BIAS_STEP 0x10000U

_Static_assert(RM_GATE_MAC_SHARE == MON_MAC_KEY * RM_GATE_KEY_SIZE &&
		       RM_GATE_TEA_SHARE == MON_TEA_KEY * RM_GATE_KEY_SIZE,
	       "the page holds the shares in order");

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

static void describe_caller(struct rm_caller *caller, const struct ch_app *app)
{
	const struct rm_manifest *manifest = app->manifest;

	memcpy(caller->name, manifest->name, sizeof(caller->name));
	memcpy(caller->measurement, app->measurement, sizeof(app->measurement));
	caller->shielded = app->shielded;
	caller->may_draw =
		app->shielded &&
		(manifest->flags & RM_MANIFEST_DRAW || !RM_DEFENDS(draw_right));
	caller->may_read =
		app->shielded &&
		(manifest->flags & RM_MANIFEST_READ || !RM_DEFENDS(read_right));
	caller->version = manifest->app_version;
	caller->rights = ch_manifest_rights(manifest);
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

static void describe_process(struct mon_process *process,
			     const struct ch_app *app, uint32_t load_bias)
{
	const struct rm_manifest *manifest = app->manifest;
	const struct rm_manifest_segment *last =
		&manifest->segments[manifest->segment_count - 1];

	describe_image(&process->image, app, load_bias);
	process->entry = manifest->entry + load_bias;
	process->gate =
		manifest->gate ? manifest->gate + load_bias : RM_SHIELD_GATE;
	if (last->kind == RM_SEGMENT_FILES)
		process->file_list = last->address + load_bias;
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

static enum rushmore_status open_session(struct ch_app *app, uint32_t load_bias,
					 uint32_t *id)
{
	struct ch_session *session = ch_session_reserve();
	enum rushmore_status status = RUSHMORE_OK;
	uint32_t masks;

	if (!session)
		return RUSHMORE_E_TOO_MANY_APPS;
	describe_caller(&session->caller, app);
	describe_process(session->process, app, load_bias);
	if (app->shielded)
		status = prepare_shield(session->process, app, load_bias);
	if (status == RUSHMORE_OK && !make_keys(session->process))
		status = RUSHMORE_E_INTERNAL;

	/* Judged under the lock, so that no new policy can miss this session. */
	masks = hal_lock();
	if (status == RUSHMORE_OK)
		status =
			ch_judge(session->caller.name, session->caller.version);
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

/* Linux chooses no address of a shielded app's. */
static bool place(const struct rm_manifest *manifest, uint32_t *load_bias)
{
	uint8_t step;

	if (ch_manifest_is_shielded(manifest) &&
	    (manifest->flags & RM_MANIFEST_RELOCATABLE)) {
		if (!hal_random(&step, sizeof(step)))
			return false;
		*load_bias = FIRST_BIAS + step * BIAS_STEP;
	}
	return ch_manifest_fits(manifest, *load_bias);
}

static enum rushmore_status launch(struct ch_shared shared,
				   struct ch_shared frames, uint32_t load_bias,
				   uint32_t *result)
{
	const uint32_t linux_bias = load_bias;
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
	status = ch_handler()->admits(manifest, shared.size);
	if (status || !place(manifest, &load_bias)) {
		free(manifest);
		return status ?: RUSHMORE_E_BAD_MANIFEST;
	}

	status = ch_app_load(manifest, shared.size, frames.bytes, &app, result);
	if (status == RUSHMORE_OK)
		return open_session(app, load_bias, result);
	if (*result)
		*result += linux_bias;
	return status;
}

enum rushmore_status ch_launch(struct ch_shared manifest,
			       struct ch_shared frames, uint32_t load_bias,
			       uint32_t *result)
{
	static HAL_DEFINE_MUTEX(launching);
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
