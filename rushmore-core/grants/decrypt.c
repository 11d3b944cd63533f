// SPDX-License-Identifier: BSD-2-Clause
/*
 * Decrypts stripes into a surface's back buffer. A call claims its stripes
 * under the lock and decrypts them outside it. While any is claimed, the back
 * buffer is not freed, shown or given to another frame.
 */
#include <string.h>
#include <trust/cipher.h>
#include <trust/memory.h>

#include "../display/surface.h"
#include "grants.h"

/* All that a call needs while it does not hold the lock. */
struct job {
	struct core_content content;
	uint8_t *frame;
};

enum rushmore_status core_check_stripes(const struct core_content *content,
					const struct rm_decrypt_args *args,
					size_t size)
{
	size_t stripes = content ? rm_stripe_count(&content->header) : 0;
	size_t first = args->first_stripe;
	size_t count = args->stripe_count;
	size_t needed;

	if (!content)
		return RUSHMORE_E_NOT_OPEN;
	if (core_has_ended(content->ends))
		return RUSHMORE_E_EXPIRED;
	if (args->frame.number >= content->header.frame_count ||
	    first >= stripes || !count || count > stripes - first)
		return RUSHMORE_E_NO_FRAME;
	needed = HAL_MIN(count * RM_SEALED_STRIPE_SIZE,
			 rm_sealed_frame_size(&content->header) -
				 first * RM_SEALED_STRIPE_SIZE);
	return size < needed ? RUSHMORE_E_TRUNCATED : RUSHMORE_OK;
}

/* An animation keeps its buffer from frame to frame. */
static enum rushmore_status
start_frame_locked(unsigned int slot, struct core_surface *surface,
		   const struct rm_content_header *header,
		   const struct rm_frame_id *frame)
{
	struct core_picture *back = &surface->back;

	if (surface->claims)
		return RUSHMORE_E_BUSY;
	memset(surface->stripes, CORE_ABSENT, sizeof(surface->stripes));
	if (memcmp(back->id.content, frame->content, RM_DIGEST_SIZE) != 0)
		core_picture_free_locked(slot, back);
	if (!back->bytes &&
	    !core_picture_alloc_locked(slot, back, rm_frame_size(header)))
		return RUSHMORE_E_SHARE_FULL;
	back->id = *frame;
	back->format = header->format;
	back->width = header->width;
	back->height = header->height;
	back->window_low = header->window_low;
	back->window_high = header->window_high;
	return RUSHMORE_OK;
}

static enum rushmore_status claim_locked(const struct rm_caller *caller,
					 struct core_surface *surface,
					 const struct rm_decrypt_args *args,
					 size_t size, struct job *job)
{
	const struct core_content *content =
		core_find_content_locked(caller, args->frame.content);
	enum rushmore_status status = core_check_stripes(content, args, size);

	if (!status && !core_picture_holds(&surface->back, &args->frame))
		status = start_frame_locked(caller->slot, surface,
					    &content->header, &args->frame);
	if (status)
		return status;

	surface->back.ends = content->ends;
	if (memchr(surface->stripes + args->first_stripe, CORE_CLAIMED,
		   args->stripe_count))
		return RUSHMORE_E_BUSY;
	memset(surface->stripes + args->first_stripe, CORE_CLAIMED,
	       args->stripe_count);
	surface->claims++;
	job->content = *content;
	job->frame = surface->back.bytes;
	return RUSHMORE_OK;
}

enum rushmore_status core_open_stripe(const struct core_content *content,
				      uint32_t frame, uint32_t stripe,
				      const uint8_t *sealed, uint8_t *plain)
{
	const struct rm_content_header *header = &content->header;
	const uint8_t *ciphertext = sealed + sizeof(struct rm_stripe_label);
	struct {
		uint8_t digest[RM_DIGEST_SIZE];
		struct rm_stripe_label label;
	} aad;
	uint8_t tag[RM_TAG_SIZE];
	const struct hal_aead message = {
		.key = content->key,
		.nonce = (const uint32_t[]){ frame, stripe, 0 },
		.aad = &aad,
		.aad_size = sizeof(aad),
		.data = plain,
		.size = rm_stripe_size(header, stripe),
		.tag = tag,
	};
	enum rushmore_status status;

	memcpy(aad.digest, content->digest, RM_DIGEST_SIZE);
	tr_copy(&aad.label, sealed, sizeof(aad.label));
	if (aad.label.frame != frame)
		return RUSHMORE_E_WRONG_FRAME;
	if (aad.label.stripe != stripe)
		return RUSHMORE_E_WRONG_STRIPE;
	tr_copy(message.data, ciphertext, message.size);
	tr_copy(tag, ciphertext + message.size, sizeof(tag));

	status = tr_open(header->cipher, &message);
	/* This second look only chooses between two refusals. */
	if (status == RUSHMORE_E_BAD_TAG &&
	    memcmp(message.data, ciphertext, message.size) != 0)
		return RUSHMORE_E_BUFFER_CHANGED;
	return status;
}

static enum rushmore_status open_stripes(const struct job *job,
					 const struct rm_decrypt_args *args,
					 const uint8_t *sealed)
{
	enum rushmore_status status = RUSHMORE_OK;

	for (uint32_t i = args->first_stripe;
	     !status && i < args->first_stripe + args->stripe_count;
	     i++, sealed += RM_SEALED_STRIPE_SIZE)
		status = core_open_stripe(&job->content, args->frame.number, i,
					  sealed,
					  job->frame + i * RM_STRIPE_SIZE);
	return status;
}

enum rushmore_status rm_decrypt(const struct rm_caller *caller,
				const struct rm_decrypt_args *args,
				const void *sealed, size_t size)
{
	struct core_surface *surface = core_surface(caller, args->surface);
	enum rushmore_status status;
	struct job job;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	core_lock();
	status = claim_locked(caller, surface, args, size, &job);
	core_unlock();
	if (status)
		return status;

	status = open_stripes(&job, args, sealed);
	hal_wipe(&job.content, sizeof(job.content));
	tr_wipe_stack();

	core_lock();
	memset(surface->stripes + args->first_stripe,
	       status ? CORE_ABSENT : CORE_VERIFIED, args->stripe_count);
	surface->claims--;
	core_expire_locked();
	core_unlock();
	return status;
}

enum rushmore_status rm_decrypt_and_display(const struct rm_caller *caller,
					    const struct rm_display_args *args,
					    const void *sealed, size_t size)
{
	struct rm_decrypt_args all = { args->surface, args->frame, 0, 0 };
	const struct core_content *content;
	enum rushmore_status status;

	core_lock();
	content = core_find_content_locked(caller, args->frame.content);
	if (content)
		all.stripe_count = (uint32_t)rm_stripe_count(&content->header);
	core_unlock();

	status = rm_decrypt(caller, &all, sealed, size);
	return status ? status : rm_display(caller, args);
}
