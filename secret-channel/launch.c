// SPDX-License-Identifier: BSD-2-Clause
/* From a manifest and a process's pages to a session with fresh keys. */
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/mutex.h>
#include <hal/platform.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"

#define KEY_WORDS (RM_GATE_KEY_SIZE / sizeof(uint32_t))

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
		memcpy(hal_pool(key_page), page_shares, sizeof(page_shares));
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

		if (segment->kind != RM_SEGMENT_DATA)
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
	describe_image(&process->image, app, load_bias);
	process->entry = app->manifest->entry + load_bias;
	process->gate = app->manifest->gate + load_bias;
	process->copies = app->copies;
	process->hashes = ch_page_hash(app, 0);
}

static enum rushmore_status open_session(struct ch_app *app, uint32_t load_bias,
					 uint32_t *id)
{
	struct ch_session *session = ch_session_reserve();
	enum rushmore_status status;
	uint32_t masks;

	if (!session)
		return RUSHMORE_E_TOO_MANY_APPS;
	describe_caller(&session->caller, app);
	describe_process(session->process, app, load_bias);
	status =
		make_keys(session->process) ? RUSHMORE_OK : RUSHMORE_E_INTERNAL;

	/* Judged under the lock, so that no new policy can miss this session. */
	masks = hal_lock();
	if (status == RUSHMORE_OK)
		status = ch_policy_judge(app->manifest);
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
	struct rm_manifest *manifest;
	enum rushmore_status status;
	struct ch_app *app;

	if (shared.size < RM_MANIFEST_SIZE(1) ||
	    shared.size > RM_MANIFEST_SIZE(RM_MANIFEST_MAX_PAGES) ||
	    frames.size != RM_MANIFEST_PAGES(shared.size) * sizeof(uint32_t) ||
	    (uintptr_t)frames.bytes % sizeof(uint32_t))
		return RUSHMORE_E_BAD_MANIFEST;

	manifest = malloc(shared.size);
	if (!manifest)
		return RUSHMORE_E_INTERNAL;
	memcpy(manifest, shared.bytes, shared.size);
	if (!ch_manifest_is_sound(manifest, shared.size) ||
	    !ch_manifest_fits(manifest, load_bias)) {
		free(manifest);
		return RUSHMORE_E_BAD_MANIFEST;
	}

	status = ch_app_load(manifest, shared.size, frames.bytes, &app, result);
	if (status == RUSHMORE_OK)
		return open_session(app, load_bias, result);
	if (*result)
		*result += load_bias;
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
