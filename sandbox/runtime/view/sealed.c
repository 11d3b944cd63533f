// SPDX-License-Identifier: BSD-2-Clause
/* To an app that may read, a sealed file is its plain bytes. */
#include "parts.h"

#define PREAMBLE_SIZE ((uint32_t)sizeof(struct rm_content_preamble))
#define SEALED_BLOCK ((uint32_t)RM_SEALED_STRIPE_SIZE)
/* Beside those of listed files and /tmp. */
#define FIRST_INODE 0x80000000U

/* Opening is slow, so each stays open until another is opened. */
static struct content {
	bool is_open;
	uint8_t digest[RM_DIGEST_SIZE];
	uint32_t size;
} contents[RM_MAX_OPEN_CONTENTS];

static const struct rt_file_kind sealed;

static int32_t refuse(struct rt_thread *thread, const char *path,
		      enum rushmore_status status, int32_t error)
{
	rt_note_locked(thread, "cannot read ", path, ": ",
		       rt_status_text(status));
	return error;
}

/* Returns whether all of it came. */
static bool read_sealed(uint32_t descriptor, uint32_t to, uint32_t size,
			uint32_t offset)
{
	for (uint32_t done = 0; done < size;) {
		const int32_t got = rt_host(pread64, descriptor, to + done,
					    size - done, 0, offset + done);

		if (got > (int32_t)(size - done))
			rt_lied(__NR_pread64);
		if (got <= 0)
			return false;
		done += (uint32_t)got;
	}
	return true;
}

static enum rushmore_status decrypt(struct rt_use *use, uint32_t to,
				    uint32_t block)
{
	struct rt_thread *thread = use->source.thread;
	struct rm_plain_args args = { to, .frame.number = block };
	uint32_t payload;
	enum rushmore_status status = rt_payload(thread, &payload);

	if (status)
		return status;
	if (!read_sealed(use->source.descriptor, payload, SEALED_BLOCK,
			 PREAMBLE_SIZE + block * SEALED_BLOCK))
		return RUSHMORE_E_TRUNCATED;
	memcpy(args.frame.content, contents[use->file->number].digest,
	       RM_DIGEST_SIZE);
	for (uint32_t at = to; at < to + RT_BLOCK; at += RT_PAGE)
		rt_put_word(at, 0);
	status = rt_request(thread, &(struct rt_request){
					    RM_READ_PLAIN, &args, sizeof(args),
					    .payload_size = SEALED_BLOCK });
	/* Linux may have kept the request, to deliver it over another block. */
	if (status == RUSHMORE_E_NO_DEVICE || status == RUSHMORE_E_BAD_REPLY)
		rt_abandon_block();
	return status;
}

static int32_t fetch(struct rt_use *use, uint32_t to, uint32_t block)
{
	const enum rushmore_status status = decrypt(use, to, block);

	return status ? refuse(use->source.thread, use->file->path, status,
			       -EIO) :
			0;
}

static int32_t read(struct rt_use *use, uint32_t to, uint32_t size,
		    uint32_t offset)
{
	return rt_read_blocks(use, fetch, to, size, offset);
}

static int32_t map(struct rt_use *use, const uint32_t *args)
{
	return args[2] & PROT_EXEC ? -EACCES : rt_map_by_reading(use, args);
}

static struct rt_facts facts_of(const uint8_t *digest, uint32_t size)
{
	struct rt_facts facts = { S_IFREG | 0444, .size = size };

	memcpy(&facts.inode, digest, sizeof(facts.inode));
	facts.inode |= FIRST_INODE;
	return facts;
}

static struct rt_facts describe(const struct rt_file *file)
{
	return facts_of(contents[file->number].digest,
			contents[file->number].size);
}

static const struct rt_file_kind sealed = { describe, read, .map = map };

static bool is_file(const struct rm_content_header *header)
{
	return header->magic == RM_CONTENT_MAGIC &&
	       header->format == RM_FORMAT_FILE &&
	       header->width == RM_FILE_WIDTH &&
	       header->height == RM_FILE_HEIGHT &&
	       header->file_size <= RM_CONTENT_MAX_FILE_SIZE;
}

/* By Linux's word, so far. */
static bool looks_sealed(struct rt_thread *thread, uint32_t descriptor,
			 struct rm_content_preamble *preamble)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	struct rt_facts facts;

	return !rt_linux_facts(thread, descriptor, 0, 0, &facts) &&
	       S_ISREG(facts.mode) && facts.size >= PREAMBLE_SIZE &&
	       read_sealed(descriptor, theirs, PREAMBLE_SIZE, 0) &&
	       rt_get(*preamble, theirs) && is_file(&preamble->header);
}

bool rt_amend_facts(struct rt_thread *thread, const struct rt_name *name,
		    struct rt_facts *facts)
{
	const int64_t changed = facts->changed;
	struct rm_content_preamble preamble;
	int32_t descriptor;
	bool is_sealed;

	if (!RT_MAY(READ) || !S_ISREG(facts->mode) ||
	    facts->size % SEALED_BLOCK != PREAMBLE_SIZE)
		return false;
	descriptor = rt_perform_as(thread, __NR_openat,
				   RT_ARGS(name->their_folder, name->their_path,
					   O_RDONLY | O_CLOEXEC | O_LARGEFILE));
	if (descriptor < 0)
		return false;
	is_sealed = looks_sealed(thread, (uint32_t)descriptor, &preamble);
	rt_close(thread, RT_ARGS((uint32_t)descriptor));
	if (is_sealed) {
		*facts = facts_of(preamble.grant.content,
				  preamble.header.file_size);
		facts->changed = changed;
	}
	return is_sealed;
}

static void close_content(struct rt_thread *thread, struct content *content)
{
	rt_request(thread, &(struct rt_request){ RM_CLOSE, content->digest,
						 .args_size = RM_DIGEST_SIZE });
	content->is_open = false;
	rt_forget_block();
}

/* The one that has this digest open, or else a free one, or NULL. */
static struct content *find(struct rt_thread *thread, const uint8_t *digest)
{
	struct content *free = NULL;

	for (uint32_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (contents[i].is_open &&
		    !rt_compare(contents[i].digest, digest, RM_DIGEST_SIZE))
			return &contents[i];
	rt_collect_files(thread);
	for (uint32_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++) {
		if (contents[i].is_open && !rt_is_open(&sealed, i))
			close_content(thread, &contents[i]);
		if (!contents[i].is_open)
			free = &contents[i];
	}
	return free;
}

static enum rushmore_status
open_content(struct rt_thread *thread, struct content *content,
	     const struct rm_content_preamble *preamble)
{
	struct rm_content_header header;
	uint32_t payload;
	enum rushmore_status status = rt_payload(thread, &payload);

	if (status)
		return status;
	if (!rt_put(payload, *preamble))
		return RUSHMORE_E_NO_DEVICE;
	memcpy(content->digest, preamble->grant.content, RM_DIGEST_SIZE);
	status = rt_request(thread,
			    &(struct rt_request){ RM_OPEN, content->digest,
						  RM_DIGEST_SIZE, PREAMBLE_SIZE,
						  &header, sizeof(header) });
	if (status)
		return status;
	content->is_open = true;
	content->size = header.file_size;
	status = !is_file(&header)		    ? RUSHMORE_E_WRONG_KIND :
		 header.flags & RM_CONTENT_READABLE ? RUSHMORE_OK :
						      RUSHMORE_E_NOT_READABLE;
	if (status)
		close_content(thread, content);
	return status;
}

int32_t rt_open_sealed(struct rt_thread *thread, int32_t descriptor,
		       const struct rt_name *name, uint32_t flags)
{
	struct rm_content_preamble preamble;
	enum rushmore_status status = RUSHMORE_OK;
	struct content *content;

	if (!looks_sealed(thread, (uint32_t)descriptor, &preamble))
		return descriptor;
	content = find(thread, preamble.grant.content);
	if (!content)
		status = RUSHMORE_E_TOO_MUCH_OPEN;
	else if (!content->is_open)
		status = open_content(thread, content, &preamble);
	if (status) {
		rt_close_locked(thread, (uint32_t)descriptor);
		return refuse(thread, name->path, status, -EACCES);
	}
	return rt_present(
		thread, descriptor,
		(struct rt_file){ &sealed, flags,
				  .number = (uint32_t)(content - contents) },
		name->path);
}
