// SPDX-License-Identifier: BSD-2-Clause
/* The module's entry points: who it is, and a job from its request to its result. */
#include <sodium.h>
#include <string.h>

#include "darkroom.h"

#define SURFACE 0

_Static_assert(RM_PANEL_WIDTH *RM_PANEL_HEIGHT <= BLOCK_SIDE * BLOCK_SIDE,
	       "the panel is one block");

RM_ENTRY(identify)
{
	struct darkroom_identity *identity = call->buffers[0].bytes;
	uint8_t digest[32];

	_Static_assert(sizeof(identity->attestation) ==
			       sizeof(struct rm_attestation),
		       "one size");
	if (call->buffer_count != 1 ||
	    call->buffers[0].size != sizeof(*identity))
		return RUSHMORE_E_BAD_ARGUMENT;
	memcpy(identity->box_key, box_key(), sizeof(identity->box_key));
	rm_module_public_key(identity->signing_key, NULL);
	crypto_hash_sha256(digest,
			   (const uint8_t *)identity +
				   sizeof(identity->attestation),
			   2 * RM_KEY_SIZE);
	return rm_module_attest((void *)identity->attestation, digest);
}

static bool open_request(struct job *job,
			 const struct darkroom_sealed_request *sealed)
{
	struct darkroom_request request;
	uint8_t digest[32];

	if (crypto_aead_xchacha20poly1305_ietf_decrypt(
		    (uint8_t *)&request, NULL, NULL, sealed->request,
		    sizeof(sealed->request), NULL, 0, sealed->nonce,
		    job->source.keys.requests) ||
	    request.magic != DARKROOM_REQUEST_MAGIC ||
	    request.version != DARKROOM_VERSION ||
	    request.step_count > DARKROOM_MAX_CHAIN ||
	    memcmp(request.item, job->source.id, sizeof(request.item)) != 0 ||
	    !(request.action == DARKROOM_SHOW ||
	      (request.action == DARKROOM_PROCESS && request.step_count)))
		return fail(job, DARKROOM_BAD_REQUEST, 0);
	job->request = request;
	if (request.action == DARKROOM_PROCESS)
		return true;

	/* Anyone can upload, Linux too, and the overlay shows only what the deployment allows. */
	crypto_hash_sha256(digest, (const uint8_t *)&request,
			   offsetof(struct darkroom_request, signature));
	return rm_module_is_from_deployment(digest, request.signature) ||
	       fail(job, DARKROOM_NOT_SIGNED, 0);
}

static bool process(struct job *job)
{
	const struct darkroom_size size = job->sizes[job->request.step_count];

	if (!begin_result(job))
		return false;
	for (int32_t y = 0; y < size.height; y += BLOCK_SIDE) {
		for (int32_t x = 0; x < size.width; x += BLOCK_SIDE) {
			const struct darkroom_rect block = {
				x, y, MIN(size.width - x, BLOCK_SIDE),
				MIN(size.height - y, BLOCK_SIDE)
			};
			const uint8_t *pixels = render(job, block);

			if (!pixels || !write_pixels(job, block, pixels))
				return false;
		}
	}
	extend_history(job);
	return end_result(job);
}

static bool show(struct job *job, const struct rm_caller *caller)
{
	const struct darkroom_size size = job->sizes[job->request.step_count];
	const struct rm_view view = { (RM_PANEL_WIDTH - size.width) / 2,
				      (RM_PANEL_HEIGHT - size.height) / 2,
				      .zoom = 1 };
	enum rushmore_status status;
	const uint8_t *pixels;

	if (size.width > RM_PANEL_WIDTH || size.height > RM_PANEL_HEIGHT)
		return fail(job, DARKROOM_NOT_SHOWN, RUSHMORE_E_BAD_SIZE);
	if (!(pixels = render(job, (struct darkroom_rect){ 0, 0, size.width,
							   size.height })))
		return false;
	status = rm_show_pixels(caller, SURFACE, pixels, (uint16_t)size.width,
				(uint16_t)size.height, &view);
	rm_sync();
	return !status || fail(job, DARKROOM_NOT_SHOWN, status);
}

RM_ENTRY(run)
{
	struct job *job = rm_module_scratch(sizeof(*job));

	if (!job || call->buffer_count != 2 ||
	    call->buffers[0].size != sizeof(struct darkroom_sealed_request) ||
	    call->buffers[1].size != sizeof(job->outcome))
		return RUSHMORE_E_BAD_ARGUMENT;
	if (open_source(job) && open_request(job, call->buffers[0].bytes) &&
	    check_history(job) && measure_chain(job))
		job->request.action == DARKROOM_SHOW ? show(job, call->caller) :
						       process(job);
	end_chain(job);
	wipe_tiles();
	memcpy(call->buffers[1].bytes, &job->outcome, sizeof(job->outcome));
	return RUSHMORE_OK;
}

RM_ENTRY(hide)
{
	return rm_remove(call->caller, SURFACE);
}
