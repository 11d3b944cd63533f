// SPDX-License-Identifier: BSD-2-Clause
/* The deployment's key, and two apps that it has signed. */
#include <abi/display.h>
#include <rushmore/faces.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "listed.h"

#define DACR_WRITE 0xee030f10U

const uint8_t fuzz_services[FUZZ_SERVICES][RM_UUID_SIZE] = {
	RM_DEFAULT_SERVICE_UUID, FACES_UUID, "module-0", "module-1", "module-2"
};

struct fuzz_manifest fuzz_apps[FUZZ_APPS], fuzz_shielded_apps[FUZZ_APPS];
struct fuzz_manifest fuzz_listing_apps[FUZZ_APPS];

/* rushmore_fuzz gives the firmware the public half. */
static uint8_t public_key[32], signing_key[64];

void fuzz_sign(void *object, size_t size)
{
	size_t body = size - HAL_SIGNATURE_SIZE;
	uint8_t digest[HAL_SHA256_SIZE];

	crypto_hash_sha256(digest, object, body);
	crypto_sign_detached((uint8_t *)object + body, NULL, digest,
			     sizeof(digest), signing_key);
}

bool fuzz_is_signed(const void *object, size_t size)
{
	size_t body = size - HAL_SIGNATURE_SIZE;
	uint8_t digest[HAL_SHA256_SIZE];

	crypto_hash_sha256(digest, object, body);
	return !crypto_sign_verify_detached((const uint8_t *)object + body,
					    digest, sizeof(digest), public_key);
}

size_t fuzz_manifest_size(const struct fuzz_manifest *manifest)
{
	return manifest->head.flags & RM_MANIFEST_ENVIRONMENT ?
		       sizeof(*manifest) :
		       sizeof(*manifest) - RM_MANIFEST_ENVIRONMENT_SIZE;
}

struct ch_shared fuzz_share(const void *bytes, size_t size)
{
	return (struct ch_shared){ size ? memcpy(malloc(size), bytes, size) :
					  NULL,
				   size };
}

static void make_viewer(struct fuzz_manifest *app)
{
	app->head = (struct rm_manifest){
		.magic = RM_MANIFEST_MAGIC,
		.version = RM_MANIFEST_VERSION,
		.flags = RM_MANIFEST_UNSHIELDED,
		.app_version = 3,
		.name = "viewer",
		.entry = FUZZ_APP,
		.gate = FUZZ_GATE,
		.area_width = RM_PANEL_WIDTH,
		.area_height = RM_PANEL_HEIGHT,
		.max_surfaces = RM_MAX_SURFACES,
		.segment_count = 3,
		.segments = { { FUZZ_APP, 2, RM_SEGMENT_CODE },
			      { FUZZ_APP + 2 * PAGE, 1, RM_SEGMENT_READ_ONLY },
			      { FUZZ_APP_DATA, 1, RM_SEGMENT_DATA } },
	};
	app->head.service_count = FUZZ_SERVICES;
	memcpy(app->head.services, fuzz_services, sizeof(fuzz_services));
	for (uint32_t n = 0; n < FUZZ_APP_PAGES; n++) {
		fuzz_poke(fuzz_names.frames[n] + 4, n + 1);
		hal_sha256(app->hashes[n], hal_linux_ram(fuzz_names.frames[n]),
			   PAGE);
	}
}

/* It has fewer rights, and starts in Thumb. */
static void make_narrow(struct rm_manifest *head)
{
	static const uint8_t only[] = RM_DEFAULT_SERVICE_UUID;

	strncpy(head->name, "narrow", sizeof(head->name));
	head->flags |= RM_MANIFEST_RELOCATABLE;
	head->entry |= 1;
	head->area_x = head->area_y = 100;
	head->area_width = head->area_height = 400;
	head->max_surfaces = 2;
	head->service_count = 1;
	memset(head->services, 0, sizeof(head->services));
	memcpy(head->services, only, sizeof(only));
}

static void make_shielded(struct fuzz_manifest *app, bool has_environment)
{
	static const char environment[] = "MODE=fuzz\0HOME";

	app->head.flags &= ~RM_MANIFEST_UNSHIELDED;
	if (has_environment) {
		app->head.flags |= RM_MANIFEST_ENVIRONMENT;
		memcpy(app->rest, environment, sizeof(environment));
	}
	fuzz_sign(app, fuzz_manifest_size(app));
}

static void make_listing(struct fuzz_manifest *app, unsigned int number)
{
	*app = fuzz_shielded_apps[number];
	app->head.segments[1].kind = RM_SEGMENT_DATA;
	app->head.segments[2].kind = RM_SEGMENT_FILES;
	app->head.gate = number ? FUZZ_GATE : 0;
	hal_sha256(app->hashes[FUZZ_APP_PAGES - 1],
		   hal_linux_ram(fuzz_place_list(number)), PAGE);
	fuzz_sign(app, fuzz_manifest_size(app));
}

void fuzz_prepare_apps(void)
{
	fuzz_hand_over();
	crypto_sign_seed_keypair(public_key, signing_key, (uint8_t[32]){ 0 });
	fuzz_poke(fuzz_names.frames[FUZZ_FRAMES - 1] + 400, DACR_WRITE);
	make_viewer(&fuzz_apps[0]);
	fuzz_apps[1] = fuzz_apps[0];
	make_narrow(&fuzz_apps[1].head);

	for (unsigned int n = 0; n < FUZZ_APPS; n++) {
		fuzz_shielded_apps[n] = fuzz_apps[n];
		make_shielded(&fuzz_shielded_apps[n], n);
		make_listing(&fuzz_listing_apps[n], n);
		fuzz_sign(&fuzz_apps[n], fuzz_manifest_size(&fuzz_apps[n]));
		fuzz_start_app(n);
		RULE(fuzz_names.sessions[n]);
		fuzz_end_app(n);
	}
}

void fuzz_get_frames(const struct fuzz_manifest *manifest, uint32_t *frames)
{
	const uint32_t list =
		fuzz_list_frame(manifest->hashes[FUZZ_APP_PAGES - 1]);

	memcpy(frames, fuzz_names.frames, FUZZ_APP_PAGES * sizeof(*frames));
	if (list)
		frames[FUZZ_APP_PAGES - 1] = list;
}

uint32_t fuzz_launch(struct fuzz_manifest *manifest)
{
	const size_t size = fuzz_manifest_size(manifest);
	uint32_t frames[FUZZ_MAX_FRAMES] = { 0 }, session;
	struct ch_shared pages = { frames,
				   RM_MANIFEST_PAGES(size) * sizeof(*frames) };

	fuzz_get_frames(manifest, frames);
	if (ch_launch((struct ch_shared){ manifest, size }, pages, 0, &session))
		return 0;
	return session;
}

void fuzz_start_app(unsigned int number)
{
	uint32_t session = fuzz_launch(&fuzz_apps[number % FUZZ_APPS]);

	if (!session)
		return;
	fuzz_names.sessions[number] = session;
	SMC(RM_SMC_SWITCH, 1 + number);
	SMC(RM_SMC_ATTEST, session, FUZZ_STACK);
}

void fuzz_end_app(unsigned int number)
{
	SMC(RM_SMC_END, fuzz_names.sessions[number]);
	SMC(RM_SMC_SWITCH, 0);
	ch_reap();
}
