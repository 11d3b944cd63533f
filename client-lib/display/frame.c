// SPDX-License-Identifier: BSD-2-Clause
#include <string.h>

#include "frame.h"
#include "thread.h"

/* With fewer, the threads and the extra calls cost more than they save. */
#define MIN_STRIPES_TO_SPLIT 16

struct part {
	struct rushmore *rm;
	struct rm_decrypt_args args;
	struct rushmore__payload payload;
	enum rushmore_status status;
	pthread_t thread;
	bool has_thread;
};

static void *decrypt_part(void *argument)
{
	struct part *part = argument;

	part->status = rushmore__command(part->rm, RM_DECRYPT, &part->args,
					 sizeof(part->args), &part->payload);
	return NULL;
}

static struct part cut_part(const struct rushmore_content *content,
			    const struct rm_display_args *args,
			    const struct rushmore__payload *whole, size_t index)
{
	size_t cores = content->rm->cores;
	size_t stripes = rm_stripe_count(&content->header);
	size_t first = (index * stripes + cores - 1) / cores;
	size_t end = ((index + 1) * stripes + cores - 1) / cores;
	size_t offset = first * RM_SEALED_STRIPE_SIZE;

	return (struct part){
		.rm = content->rm,
		.args = { args->surface, args->frame, (uint32_t)first,
			  (uint32_t)(end - first) },
		.payload = { whole->buffer, offset, whole->size - offset },
	};
}

/* The calling thread takes the last part, which is the shortest. */
static enum rushmore_status send_split(const struct rushmore_content *content,
				       const struct rm_display_args *args,
				       const struct rushmore__payload *whole)
{
	size_t cores = content->rm->cores;
	enum rushmore_status status = RUSHMORE_OK;
	struct part parts[RUSHMORE__MAX_CORES];

	for (size_t i = 0; i < cores; i++) {
		struct part *part = &parts[i];

		*part = cut_part(content, args, whole, i);
		part->has_thread = i + 1 < cores &&
				   rushmore__start_thread(&part->thread,
							  decrypt_part, part);
		if (!part->has_thread)
			decrypt_part(part);
	}
	for (size_t i = 0; i < cores; i++) {
		if (parts[i].has_thread)
			pthread_join(parts[i].thread, NULL);
		if (!status)
			status = parts[i].status;
	}
	return status ? status :
			rushmore__command(content->rm, RM_DISPLAY, args,
					  sizeof(*args), NULL);
}

enum rushmore_status
rushmore__send_frame_locked(struct rushmore_content *content,
			    struct rushmore__ring *ring,
			    struct rm_display_args *args)
{
	struct rushmore__payload payload = { .size = rm_sealed_frame_size(
						     &content->header) };
	struct rushmore__slot *slot;
	enum rushmore_status status =
		rushmore__ring_load(ring, content, args->frame.number, &slot);

	if (status)
		return status;
	memcpy(args->frame.content, content->info.digest, RM_DIGEST_SIZE);
	payload.buffer = &slot->buffer;
	slot->full = false;
	if (content->rm->cores > 1 &&
	    rm_stripe_count(&content->header) >= MIN_STRIPES_TO_SPLIT)
		return send_split(content, args, &payload);
	return rushmore__command(content->rm, RM_DECRYPT_AND_DISPLAY, args,
				 sizeof(*args), &payload);
}
