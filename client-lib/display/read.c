// SPDX-License-Identifier: BSD-2-Clause
/* The plain bytes of readable content, a stripe at a time. */
#include "read.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "content.h"

/* Another thread's fork() makes the pages read-only until they are next written. */
#define TRIES 8
#define PAGE_BYTES 4096

struct rushmore__reader {
	struct rushmore__reader *next_abandoned;
	struct rushmore__buffer sealed;
	bool has_stripe;
	uint32_t frame, stripe;
	uint8_t plain[RM_STRIPE_SIZE];
};

void rushmore__free_reader(struct rushmore__reader *reader)
{
	if (!reader)
		return;
	rushmore__channel_free(&reader->sealed);
	explicit_bzero(reader->plain, sizeof(reader->plain));
	free(reader);
}

/*
 * Linux may have kept a request that got no reply, to deliver it later. So nothing
 * else may ever be at its address.
 */
static void abandon_reader_locked(struct rushmore_content *content)
{
	static struct rushmore__reader *_Atomic abandoned;
	struct rushmore__reader *reader = content->reader;

	rushmore__channel_free(&reader->sealed);
	reader->next_abandoned = atomic_exchange(&abandoned, reader);
	content->reader = NULL;
}

static enum rushmore_status make_reader_locked(struct rushmore_content *content)
{
	struct rushmore__reader *reader = calloc(1, sizeof(*reader));
	enum rushmore_status status =
		reader ? rushmore__channel_alloc(content->rm->channel,
						 RM_SEALED_STRIPE_SIZE,
						 &reader->sealed) :
			 RUSHMORE_E_NO_MEMORY;

	if (status)
		free(reader);
	else
		content->reader = reader;
	return status;
}

/* The secure world writes only to pages that the app has already made its own. */
static void make_writable(volatile uint8_t *plain)
{
	for (size_t at = 0; at < RM_STRIPE_SIZE; at += PAGE_BYTES)
		plain[at] = 0;
	plain[RM_STRIPE_SIZE - 1] = 0;
}

static enum rushmore_status load_locked(struct rushmore_content *content,
					uint32_t frame, uint32_t stripe)
{
	struct rushmore__reader *reader = content->reader;
	struct rm_plain_args args = { (uint32_t)(uintptr_t)reader->plain,
				      { .number = frame },
				      stripe };
	const struct rushmore__payload payload = { &reader->sealed, 0,
						   RM_SEALED_STRIPE_SIZE };
	enum rushmore_status status;
	int tries = 0;

	if (reader->has_stripe && reader->frame == frame &&
	    reader->stripe == stripe)
		return RUSHMORE_OK;
	status = content->remote ?
			 content->download_locked(content, frame,
						  reader->sealed.data) :
			 rushmore__read_stripe(content, frame, stripe,
					       reader->sealed.data);
	if (status)
		return status;
	memcpy(args.frame.content, content->info.digest, RM_DIGEST_SIZE);
	do {
		make_writable(reader->plain);
		status = rushmore__command(content->rm, RM_READ_PLAIN, &args,
					   sizeof(args), &payload);
	} while (status == RUSHMORE_E_BAD_ARGUMENT && ++tries < TRIES);
	reader->has_stripe = !status;
	reader->frame = frame;
	reader->stripe = stripe;
	if (status && status < RUSHMORE_E_NO_SERVICE)
		abandon_reader_locked(content);
	return status;
}

static enum rushmore_status read_locked(struct rushmore_content *content,
					uint64_t offset, uint8_t *buffer,
					size_t size, size_t *got)
{
	const size_t frame_size = rm_frame_size(&content->header);
	enum rushmore_status status =
		content->reader ? RUSHMORE_OK : make_reader_locked(content);

	while (!status && *got < size && frame_size) {
		const size_t in_frame = (offset + *got) % frame_size;
		const uint32_t stripe = (uint32_t)(in_frame / RM_STRIPE_SIZE);
		const size_t at = in_frame % RM_STRIPE_SIZE;
		const size_t part =
			MIN(size - *got,
			    rm_stripe_size(&content->header, stripe) - at);

		status = load_locked(content,
				     (uint32_t)((offset + *got) / frame_size),
				     stripe);
		if (status)
			break;
		memcpy(buffer + *got, content->reader->plain + at, part);
		*got += part;
	}
	return status;
}

enum rushmore_status rushmore_read(struct rushmore_content *content,
				   uint64_t offset, void *buffer, size_t size,
				   size_t *got)
{
	const uint64_t left =
		content->info.size - MIN(offset, content->info.size);
	enum rushmore_status status;

	*got = 0;
	rushmore__enter(content->rm);
	if (offset < content->wanted_from || offset >= content->wanted_to) {
		content->wanted_from = offset;
		content->wanted_to = offset + MIN(size, left);
	}
	status = read_locked(content, offset, buffer, (size_t)MIN(size, left),
			     got);
	rushmore__leave(content->rm);
	return status;
}

void rushmore_will_read(struct rushmore_content *content, uint64_t offset,
			uint64_t size)
{
	rushmore__enter(content->rm);
	content->wanted_from = offset;
	content->wanted_to = offset + size;
	rushmore__leave(content->rm);
}
