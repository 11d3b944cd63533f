// SPDX-License-Identifier: BSD-2-Clause
/* Sealed content, in a file or in memory. The secure world judges it. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include <abi/shield.h>
#include <abi/study.h>
#include <abi/touch.h>
#include <rushmore/study.h>
#include <rushmore/widget.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../channel/wrong_app.h"
#include "content.h"
#include "read.h"

_Static_assert((int)RUSHMORE_RGB565 == RM_FORMAT_RGB565 &&
		       (int)RUSHMORE_RGB888 == RM_FORMAT_RGB888 &&
		       (int)RUSHMORE_GREY8 == RM_FORMAT_GREY8 &&
		       (int)RUSHMORE_GREY16 == RM_FORMAT_GREY16 &&
		       (int)RUSHMORE_VISUAL == RM_FORMAT_PAIRS &&
		       (int)RUSHMORE_DATA == RM_FORMAT_DATA &&
		       (int)RUSHMORE_FILE == RM_FORMAT_FILE,
	       "the formats have the same numbers");
_Static_assert(RUSHMORE_O_AS_IT_IS == RM_SHIELD_OPEN_AS_IT_IS, "and this flag");
_Static_assert(RUSHMORE_SETTLE_MS == RM_SETTLE_MS, "and this time");

static enum rushmore_status read_at(const struct rushmore_content *content,
				    uint64_t offset, void *out, size_t size)
{
	if (offset > content->size || size > content->size - offset)
		return RUSHMORE_E_TRUNCATED;
	if (content->fd < 0) {
		memcpy(out, content->bytes + offset, size);
		return RUSHMORE_OK;
	}
	for (size_t done = 0; done < size;) {
		ssize_t got =
			pread(content->fd, (uint8_t *)out + done, size - done,
			      (off_t)(content->start + offset + done));

		if (got > 0)
			done += (size_t)got;
		else if (got == 0)
			return RUSHMORE_E_TRUNCATED;
		else if (errno != EINTR)
			return RUSHMORE_E_FILE;
	}
	return RUSHMORE_OK;
}

static uint64_t frame_offset(const struct rm_content_header *header,
			     uint32_t frame)
{
	return sizeof(struct rm_content_preamble) +
	       (uint64_t)frame * rm_sealed_frame_size(header);
}

uint64_t rushmore__file_size(const struct rm_content_header *header)
{
	return frame_offset(header, header->frame_count);
}

enum rushmore_status
rushmore__read_frame(const struct rushmore_content *content, uint32_t frame,
		     void *out, size_t size)
{
	if (frame >= content->header.frame_count)
		return RUSHMORE_E_NO_FRAME;
	return read_at(content, frame_offset(&content->header, frame), out,
		       size);
}

enum rushmore_status
rushmore__read_stripe(const struct rushmore_content *content, uint32_t frame,
		      uint32_t stripe, void *out)
{
	const struct rm_content_header *header = &content->header;

	return read_at(
		content,
		frame_offset(header, frame) + stripe * RM_SEALED_STRIPE_SIZE,
		out, rm_stripe_size(header, stripe) + RM_STRIPE_OVERHEAD);
}

static enum rushmore_status
read_preamble(const struct rushmore_content *content,
	      struct rm_content_preamble *preamble)
{
	uint32_t magic = 0;
	enum rushmore_status status =
		read_at(content, 0, &magic, sizeof(magic));

	if (status == RUSHMORE_E_FILE)
		return status;
	if (magic != RM_CONTENT_MAGIC)
		return RUSHMORE_E_NOT_SEALED;
	return read_at(content, 0, preamble, sizeof(*preamble));
}

bool rushmore__is_study(const struct rm_content_header *header)
{
	return header->format == RM_FORMAT_DATA &&
	       header->width == RM_STUDY_WIDTH &&
	       header->height == RM_STUDY_HEIGHT && header->frame_count > 1;
}

void rushmore__describe(struct rushmore_content *source,
			const struct rm_content_header *header,
			const uint8_t *digest)
{
	source->header = *header;
	source->info = (struct rushmore_info){
		.format = header->format,
		.width = header->width,
		.height = header->height,
		.frame_count = header->frame_count,
		.slice_count = header->slice_count,
		.window_low = header->window_low,
		.window_high = header->window_high,
		.readable = header->flags & RM_CONTENT_READABLE,
		.size = header->format == RM_FORMAT_FILE ?
				header->file_size :
				(uint64_t)header->frame_count *
					rm_frame_size(header),
		.is_study = rushmore__is_study(header),
	};
	memcpy(source->info.digest, digest, RM_DIGEST_SIZE);
}

static enum rushmore_status send_preamble(struct rushmore_content *content)
{
	struct rm_content_preamble preamble;
	struct rm_content_header header;
	struct rushmore__buffer shared = { 0 };
	struct rushmore__payload payload = { &shared, 0, sizeof(preamble) };
	enum rushmore_status status = read_preamble(content, &preamble);

	if (!status)
		status = rushmore__channel_alloc(content->rm->channel,
						 payload.size, &shared);
	if (status)
		return status;
	memcpy(shared.data, &preamble, sizeof(preamble));
	status = rushmore__exchange(content->rm, RM_OPEN,
				    preamble.grant.content, RM_DIGEST_SIZE,
				    &payload, &header, sizeof(header));
	rushmore__channel_free(&shared);
	if (!status)
		rushmore__describe(content, &header, preamble.grant.content);
	content->expires = preamble.grant.expires;
	if (status == RUSHMORE_E_WRONG_APP)
		rushmore__note_wrong_app(preamble.grant.app);
	return status;
}

void rushmore__drop_key(struct rushmore_content *content)
{
	rushmore__command(content->rm, RM_CLOSE, content->info.digest,
			  RM_DIGEST_SIZE, NULL);
}

uint64_t rushmore__ms_left(const struct rushmore_content *content)
{
	uint64_t ms = 0;

	rushmore__query(content->rm, RM_TIME_LEFT, content->info.digest,
			RM_DIGEST_SIZE, &ms, sizeof(ms));
	return ms;
}

enum rushmore_status rushmore__adopt(struct rushmore_content *source,
				     struct rushmore_content **content)
{
	struct rushmore *rm = source->rm;
	enum rushmore_status status = RUSHMORE_OK;

	if (source->size < rushmore__file_size(&source->header))
		status = RUSHMORE_E_TRUNCATED;
	else if (!(*content = malloc(sizeof(**content))))
		status = RUSHMORE_E_NO_MEMORY;
	if (status) {
		rushmore__drop_key(source);
		return status;
	}
	rushmore__enter(rm);
	/* A new grant takes the place of any that they had. */
	for (struct rushmore_content *c = rm->contents; c; c = c->next)
		c->check_ns = 0;
	source->references = 1;
	source->next = rm->contents;
	**content = *source;
	rm->contents = *content;
	rushmore__leave(rm);
	return RUSHMORE_OK;
}

/* `source` has only its connection and where its bytes are. */
static enum rushmore_status open_source(struct rushmore_content *source,
					struct rushmore_content **content)
{
	enum rushmore_status status = send_preamble(source);

	return status ? status : rushmore__adopt(source, content);
}

/* It stays where it is unless a study follows. */
static void skip_frames(struct rushmore_content *source)
{
	struct rm_content_preamble first;
	struct rm_content_header second;
	uint64_t end;

	if (read_preamble(source, &first))
		return;
	end = rushmore__file_size(&first.header);
	if (read_at(source, end, &second, sizeof(second)) ||
	    !rushmore__is_study(&second))
		return;
	source->start = end;
	source->size -= end;
}

static enum rushmore_status open_file(struct rushmore *rm, const char *path,
				      bool prefers_study,
				      struct rushmore_content **content)
{
	/* Not blocking, so that a FIFO is refused rather than waited for. */
	int fd = open(path,
		      O_RDONLY | O_CLOEXEC | O_NONBLOCK | RUSHMORE_O_AS_IT_IS);
	struct rushmore_content source = { .rm = rm, .fd = fd };
	enum rushmore_status status = RUSHMORE_E_FILE;
	off_t size;

	*content = NULL;
	if (fd < 0)
		return status;
	size = lseek(fd, 0, SEEK_END);
	source.size = (uint64_t)size;
	if (size >= 0 && prefers_study)
		skip_frames(&source);
	if (size >= 0)
		status = open_source(&source, content);
	if (status) {
		int cause = errno;

		close(fd);
		errno = cause;
	}
	return status;
}

enum rushmore_status rushmore_open(struct rushmore *rm, const char *path,
				   struct rushmore_content **content)
{
	return open_file(rm, path, false, content);
}

/* An app that cannot tell makes do with a turned caption, but not with the wrong units. */
static bool is_wanted(struct rushmore_content *study, enum rushmore_part part)
{
	struct rm_study_head head;
	size_t got;

	if (rushmore_read(study, 0, &head, sizeof(head), &got))
		return part == RUSHMORE_STUDY_IF_RESCALED;
	return head.caption.width || (part == RUSHMORE_STUDY_IF_RESCALED &&
				      head.flags & RM_STUDY_RESCALED);
}

enum rushmore_status rushmore_open_part(struct rushmore *rm, const char *path,
					enum rushmore_part part,
					struct rushmore_content **content)
{
	const enum rushmore_status status =
		open_file(rm, path, part != RUSHMORE_FRAMES, content);

	if (status || !(*content)->start || part == RUSHMORE_STUDY ||
	    is_wanted(*content, part))
		return status;
	rushmore_close(*content);
	return rushmore_open(rm, path, content);
}

enum rushmore_status rushmore_open_memory(struct rushmore *rm,
					  const void *bytes, size_t size,
					  struct rushmore_content **content)
{
	struct rushmore_content source = {
		.rm = rm, .fd = -1, .bytes = bytes, .size = size
	};

	*content = NULL;
	return open_source(&source, content);
}

void rushmore__end_content_locked(struct rushmore_content *content)
{
	if (content->on_end_locked)
		content->on_end_locked(content);
	content->on_end_locked = NULL;
}

void rushmore__put_content_locked(struct rushmore_content *content)
{
	struct rushmore_content **link = &content->rm->contents;

	if (--content->references)
		return;
	while (*link != content)
		link = &(*link)->next;
	*link = content->next;
	rushmore__end_content_locked(content);
	rushmore__drop_key(content);
	if (content->fd >= 0)
		close(content->fd);
	rushmore__free_reader(content->reader);
	free(content->remote);
	free(content->url);
	free(content);
}

void rushmore_close(struct rushmore_content *content)
{
	struct rushmore *rm;

	if (!content)
		return;
	rm = content->rm;
	rushmore__enter(rm);
	rushmore__put_content_locked(content);
	rushmore__leave(rm);
}

const struct rushmore_info *
rushmore_get_info(const struct rushmore_content *content)
{
	return &content->info;
}
