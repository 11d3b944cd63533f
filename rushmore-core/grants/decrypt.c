// SPDX-License-Identifier: BSD-2-Clause
/*
 * Decrypts stripes into a surface's back buffer. A call claims its stripes
 * under the lock and decrypts them outside it. While any is claimed, the back
 * buffer is not freed, shown or given to another frame.
 */
#include <hal/crypto.h>
#include <string.h>

#include "ciphers/cipher.h"
#include "internal.h"

/* All that a call needs while it does not hold the lock. */
struct job {
	struct rm_content content;
	struct rm_stripe_set stripes;
	uint8_t *frame;
};

static struct rm_stripe_set stripe_range(size_t first, size_t count)
{
	struct rm_stripe_set set = { 0 };

	for (size_t i = first; i < first + count; i++)
		set.words[i / 32] |= 1U << (i % 32);
	return set;
}

static bool intersects(const struct rm_stripe_set *a,
		       const struct rm_stripe_set *b)
{
	for (size_t i = 0; i < RM_ARRAY_SIZE(a->words); i++)
		if (a->words[i] & b->words[i])
			return true;
	return false;
}

static void mark(struct rm_stripe_set *set, const struct rm_stripe_set *which,
		 bool member)
{
	for (size_t i = 0; i < RM_ARRAY_SIZE(set->words); i++)
		set->words[i] = member ? set->words[i] | which->words[i] :
					 set->words[i] & ~which->words[i];
}

static bool holds(const struct rm_picture *picture,
		  const struct rm_frame_id *frame)
{
	return picture->bytes && !memcmp(&picture->id, frame, sizeof(*frame));
}

bool rm_is_decrypting_locked(const struct rm_surface *surface)
{
	return intersects(&surface->claimed, &surface->claimed);
}

bool rm_is_decrypted_locked(const struct rm_surface *surface,
			    const struct rm_frame_id *frame)
{
	size_t count =
		(surface->back.size + RM_STRIPE_SIZE - 1) / RM_STRIPE_SIZE;
	struct rm_stripe_set all = stripe_range(0, count);

	return holds(&surface->back, frame) &&
	       !memcmp(&surface->verified, &all, sizeof(all));
}

static enum rushmore_status check_range(const struct rm_content_header *header,
					const struct rm_decrypt_args *args,
					size_t size)
{
	size_t stripes = rm_stripe_count(header);
	size_t first = args->first_stripe;
	size_t count = args->stripe_count;
	size_t needed;

	if (args->frame.number >= header->frame_count || first >= stripes ||
	    !count || count > stripes - first)
		return RUSHMORE_E_NO_FRAME;
	needed = RM_MIN(count * RM_SEALED_STRIPE_SIZE,
			rm_sealed_frame_size(header) -
				first * RM_SEALED_STRIPE_SIZE);
	return size < needed ? RUSHMORE_E_TRUNCATED : RUSHMORE_OK;
}

/* An animation keeps its buffer from frame to frame. */
static enum rushmore_status
start_frame_locked(unsigned int slot, struct rm_surface *surface,
		   const struct rm_content_header *header,
		   const struct rm_frame_id *frame)
{
	struct rm_picture *back = &surface->back;

	if (rm_is_decrypting_locked(surface))
		return RUSHMORE_E_BUSY;
	memset(&surface->verified, 0, sizeof(surface->verified));
	if (memcmp(back->id.content, frame->content, RM_DIGEST_SIZE) != 0)
		rm_picture_free_locked(slot, back);
	if (!back->bytes &&
	    !rm_picture_alloc_locked(slot, back, rm_frame_size(header)))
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
					 struct rm_surface *surface,
					 const struct rm_decrypt_args *args,
					 size_t size, struct job *job)
{
	const struct rm_content *content =
		rm_find_content_locked(caller, args->frame.content);
	enum rushmore_status status;

	if (!content)
		return RUSHMORE_E_NOT_OPEN;
	if (rm_has_ended(content->ends))
		return RUSHMORE_E_EXPIRED;
	status = check_range(&content->header, args, size);
	if (!status && !holds(&surface->back, &args->frame))
		status = start_frame_locked(caller->slot, surface,
					    &content->header, &args->frame);
	if (status)
		return status;

	surface->back.ends = content->ends;
	job->stripes = stripe_range(args->first_stripe, args->stripe_count);
	if (intersects(&surface->claimed, &job->stripes))
		return RUSHMORE_E_BUSY;
	mark(&surface->claimed, &job->stripes, true);
	mark(&surface->verified, &job->stripes, false);
	job->content = *content;
	job->frame = surface->back.bytes;
	return RUSHMORE_OK;
}

static enum rushmore_status open_stripe(const struct job *job, uint32_t frame,
					uint32_t stripe, const uint8_t *sealed)
{
	const struct rm_content_header *header = &job->content.header;
	const uint8_t *ciphertext = sealed + sizeof(struct rm_stripe_label);
	size_t offset = (size_t)stripe * RM_STRIPE_SIZE;
	struct {
		uint8_t digest[RM_DIGEST_SIZE];
		struct rm_stripe_label label;
	} aad;
	uint8_t tag[RM_TAG_SIZE];
	const struct hal_aead message = {
		.key = job->content.key,
		.nonce = (const uint32_t[]){ frame, stripe, 0 },
		.aad = &aad,
		.aad_size = sizeof(aad),
		.data = job->frame + offset,
		.size = RM_MIN(rm_frame_size(header) - offset,
			       (size_t)RM_STRIPE_SIZE),
		.tag = tag,
	};
	enum rushmore_status status;

	memcpy(aad.digest, job->content.digest, RM_DIGEST_SIZE);
	rm_bulk_copy(&aad.label, sealed, sizeof(aad.label));
	if (aad.label.frame != frame)
		return RUSHMORE_E_WRONG_FRAME;
	if (aad.label.stripe != stripe)
		return RUSHMORE_E_WRONG_STRIPE;
	rm_bulk_copy(message.data, ciphertext, message.size);
	rm_bulk_copy(tag, ciphertext + message.size, sizeof(tag));

	status = rm_cipher(header->cipher)(&message);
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

	for (uint32_t i = 0; !status && i < args->stripe_count; i++)
		status = open_stripe(job, args->frame.number,
				     args->first_stripe + i,
				     sealed + i * RM_SEALED_STRIPE_SIZE);
	return status;
}

enum rushmore_status rm_decrypt(const struct rm_caller *caller,
				const struct rm_decrypt_args *args,
				const void *sealed, size_t size)
{
	struct rm_surface *surface = rm_surface(caller, args->surface);
	enum rushmore_status status;
	struct job job;

	if (!surface)
		return RUSHMORE_E_TOO_MANY_SURFACES;
	rm_lock();
	status = claim_locked(caller, surface, args, size, &job);
	rm_unlock();
	if (status)
		return status;

	status = open_stripes(&job, args, sealed);
	hal_wipe(&job.content, sizeof(job.content));
	rm_wipe_stack();

	rm_lock();
	mark(&surface->claimed, &job.stripes, false);
	mark(&surface->verified, &job.stripes, !status);
	rm_expire_locked();
	rm_unlock();
	return status;
}

enum rushmore_status rm_decrypt_and_display(const struct rm_caller *caller,
					    const struct rm_display_args *args,
					    const void *sealed, size_t size)
{
	struct rm_decrypt_args all = { args->surface, args->frame, 0, 0 };
	const struct rm_content *content;
	enum rushmore_status status;

	rm_lock();
	content = rm_find_content_locked(caller, args->frame.content);
	if (content)
		all.stripe_count = (uint32_t)rm_stripe_count(&content->header);
	rm_unlock();

	status = rm_decrypt(caller, &all, sealed, size);
	return status ? status : rm_display(caller, args);
}
