// SPDX-License-Identifier: BSD-2-Clause
/*
 * Measures an app once. Its manifest and a copy of each page are then kept, so
 * a later launch costs a comparison, and neither a hash nor a signature check.
 */
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/user.h>
#include <integrity/scan.h>
#include <stdlib.h>
#include <string.h>

#include "channel.h"

#define APPS (2 * MON_PROCESSES)
/* The rest of the pool is always there for ordinary processes. */
#define KEPT_PAGES (IM_COPIES / 4 * 3)

static struct ch_app apps[APPS];
static uint32_t kept_pages, launches;

static void discard(struct ch_app *app)
{
	for (uint32_t i = 0; app->copies && i < app->pages && app->copies[i];
	     i++) {
		uint32_t masks = hal_lock();

		(app->shielded ? mon_page_drop : im_code_unpin)(app->copies[i]);
		hal_unlock(masks);
	}
	kept_pages -= app->pages;
	free(app->copies);
	free(app->manifest);
	memset(app, 0, sizeof(*app));
}

static bool evict_oldest(void)
{
	struct ch_app *oldest = NULL;
	uint32_t masks = hal_lock();

	for (struct ch_app *app = apps; app < apps + APPS; app++)
		if (app->manifest && !app->sessions &&
		    (!oldest || launches - app->last_launch >
					launches - oldest->last_launch))
			oldest = app;
	hal_unlock(masks);
	if (oldest)
		discard(oldest);
	return oldest;
}

static struct ch_app *make_room(uint32_t pages)
{
	do {
		for (struct ch_app *app = apps; app < apps + APPS; app++)
			if (!app->manifest && kept_pages + pages <= KEPT_PAGES)
				return app;
	} while (evict_oldest());
	return NULL;
}

static struct ch_app *find(const struct rm_manifest *manifest, size_t size)
{
	for (struct ch_app *app = apps; app < apps + APPS; app++)
		if (app->manifest_size == size &&
		    !memcmp(app->manifest, manifest, size))
			return app;
	return NULL;
}

static bool pin_pages(struct ch_app *app)
{
	app->copies = calloc(app->pages, sizeof(*app->copies));
	for (uint32_t i = 0; app->copies && i < app->pages; i++) {
		uint32_t masks = hal_lock();

		app->copies[i] =
			app->shielded ? mon_page_take() : im_code_pin();
		hal_unlock(masks);
		if (!app->copies[i])
			return false;
	}
	return app->copies;
}

static const uint32_t *bytes_of(const struct ch_app *app, uint32_t page)
{
	return app->shielded ? mon_page_bytes(app->copies[page]) :
			       im_code_bytes(app->copies[page]);
}

/* A shielded app's copies are in secure RAM, so P8 rests on the TZASC alone. */
static bool fill_page(struct ch_app *app, uint32_t page, uint32_t frame)
{
	const uint32_t *source = im_open_source(frame);

	if (!app->shielded || !source)
		return im_code_fill(app->copies[page], frame);
	hal_page_copy(mon_page_bytes(app->copies[page]), source);
	hal_page_publish_code(bytes_of(app, page));
	return true;
}

static bool hash_page(struct ch_app *app, uint32_t page, uint32_t frame)
{
	uint32_t masks = hal_lock();

	mon_counters.pages_hashed++;
	hal_unlock(masks);
	return fill_page(app, page, frame) &&
	       (hal_sha256_matches(ch_page_hash(app, page), bytes_of(app, page),
				   HAL_PAGE_SIZE) ||
		!RM_DEFENDS(measure));
}

static bool compare_page(struct ch_app *app, uint32_t page, uint32_t frame)
{
	return im_pages_equal(bytes_of(app, page), im_open_source(frame));
}

static enum rushmore_status
check_pages(struct ch_app *app, const volatile uint32_t *frames,
	    bool (*check)(struct ch_app *, uint32_t, uint32_t),
	    uint32_t *address)
{
	const struct rm_manifest_segment *segment = app->manifest->segments;

	for (uint32_t page = 0; page < app->pages; segment++) {
		for (uint32_t n = 0; n < segment->pages; n++, page++) {
			if (check(app, page, frames[page]))
				continue;
			*address = segment->address + n * HAL_PAGE_SIZE;
			return segment->kind == RM_SEGMENT_DATA ?
				       RUSHMORE_E_DATA_CHANGED :
				       RUSHMORE_E_CODE_CHANGED;
		}
	}
	return RUSHMORE_OK;
}

/* These copies are mapped only in this order, so each page's next is known. */
static enum rushmore_status scan_code(const struct ch_app *app,
				      uint32_t *address)
{
	const struct rm_manifest_segment *segment = app->manifest->segments;

	for (const im_copy_t *copy = app->copies;
	     copy < app->copies + app->pages; copy += segment++->pages) {
		for (uint32_t n = 0;
		     segment->kind == RM_SEGMENT_CODE && n < segment->pages;
		     n++) {
			int hit = im_scan_page(
				im_code_bytes(copy[n]),
				n + 1 < segment->pages ?
					im_code_bytes(copy[n + 1]) :
					NULL);

			if (hit >= 0) {
				*address = segment->address +
					   n * HAL_PAGE_SIZE + hit;
				return RUSHMORE_E_FORBIDDEN_CODE;
			}
		}
	}
	return RUSHMORE_OK;
}

/* Only a signed manifest may evict another app's pages. */
static enum rushmore_status load_new(struct ch_app candidate,
				     const volatile uint32_t *frames,
				     struct ch_app **app, uint32_t *address)
{
	enum rushmore_status status =
		ch_handler()->vouch(&candidate.voucher, candidate.manifest,
				    candidate.manifest_size);

	if (status == RUSHMORE_OK && !(*app = make_room(candidate.pages)))
		status = RUSHMORE_E_TOO_MANY_APPS;
	if (status != RUSHMORE_OK) {
		free(candidate.manifest);
		return status;
	}

	**app = candidate;
	kept_pages += candidate.pages;
	status = pin_pages(*app) ?
			 check_pages(*app, frames, hash_page, address) :
			 RUSHMORE_E_TOO_MANY_APPS;
	/* No privileged code can run a shielded app's pages. */
	if (status == RUSHMORE_OK && !candidate.shielded)
		status = scan_code(*app, address);
	if (status != RUSHMORE_OK)
		discard(*app);
	return status;
}

enum rushmore_status ch_app_load(struct rm_manifest *manifest, size_t size,
				 const struct rm_launch_plan *plan,
				 const volatile uint32_t *frames,
				 struct ch_app **app, uint32_t *address)
{
	struct ch_app candidate = {
		.manifest = manifest,
		.manifest_size = size,
		.voucher.version = plan->caller.version,
		.pages = plan->pages,
		.shielded = plan->caller.shielded,
		.last_launch = ++launches,
	};

	memcpy(candidate.voucher.name, plan->caller.name, RM_NAME_SIZE);
	*app = find(manifest, size);
	if (!*app)
		return load_new(candidate, frames, app, address);

	free(manifest);
	(*app)->last_launch = launches;
	return ch_handler()->vouch(&(*app)->voucher, NULL, 0) ?:
		       check_pages(*app, frames, compare_page, address);
}
