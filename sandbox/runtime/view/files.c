// SPDX-License-Identifier: BSD-2-Clause
/*
 * The files that the runtime presents. Each has descriptors of Linux's, so that
 * dup(), poll() and fork() work as they are, and lives while one names it.
 */

#include "parts.h"

#define FILES (RT_KINDS - RT_FIRST_FILE)
/* Below the usual limit, and above what most programs reach. */
#define FIRST_HIDDEN 960

static struct rt_file files[FILES];

static struct stage {
	uint32_t address;
	const struct rt_file_kind *kind;
	uint32_t number, block;
} stage;

struct rt_file *rt_file_at(uint32_t descriptor)
{
	const enum rt_descriptor kind = rt_descriptor_kind(descriptor);

	return kind >= RT_FIRST_FILE && files[kind - RT_FIRST_FILE].kind ?
		       &files[kind - RT_FIRST_FILE] :
		       NULL;
}

bool rt_is_open(const struct rt_file_kind *kind, uint32_t number)
{
	for (unsigned int i = 0; i < FILES; i++)
		if (files[i].kind == kind && files[i].number == number)
			return true;
	return false;
}

void rt_collect_files(struct rt_thread *thread)
{
	const uint32_t highest = rt_highest_descriptor();
	bool is_named[RT_KINDS] = { false };

	for (uint32_t descriptor = 0; descriptor <= highest; descriptor++)
		is_named[rt_descriptor_kind(descriptor)] = true;
	for (unsigned int i = 0; i < FILES; i++) {
		const struct rt_file_kind *kind = files[i].kind;

		if (!kind || is_named[RT_FIRST_FILE + i])
			continue;
		files[i].kind = NULL;
		if (kind->close)
			kind->close(thread, &files[i]);
	}
}

int32_t rt_present(struct rt_thread *thread, int32_t descriptor,
		   struct rt_file file, const char *path)
{
	const uint32_t size = rt_length(path) + 1;
	const uint32_t cut = size - HAL_MIN(size, (uint32_t)RT_SHORT_PATH);
	unsigned int i = 0;

	if (descriptor < 0)
		return descriptor;
	rt_collect_files(thread);
	while (i < FILES && files[i].kind)
		i++;
	if (i == FILES) {
		rt_close_locked(thread, (uint32_t)descriptor);
		return -EMFILE;
	}
	files[i] = file;
	memcpy(files[i].path, path + cut, size - cut);
	if (cut)
		files[i].path[0] = '?';
	return rt_descriptor_is(thread, descriptor, RT_FIRST_FILE + i);
}

int32_t rt_stand_in(struct rt_thread *thread, uint32_t flags)
{
	const int32_t descriptor = rt_host(eventfd2, 1, flags & O_CLOEXEC);

	if (descriptor >= 0)
		rt_descriptor_opened(thread, (uint32_t)descriptor, RT_PLAIN);
	return descriptor;
}

int32_t rt_hide(struct rt_thread *thread, int32_t descriptor,
		enum rt_descriptor owner)
{
	int32_t moved;

	if (descriptor < 0)
		return descriptor;
	moved = rt_host(fcntl64, (uint32_t)descriptor, F_DUPFD_CLOEXEC,
			FIRST_HIDDEN);
	if (moved == -EINVAL || moved == -EMFILE)
		moved = rt_host(fcntl64, (uint32_t)descriptor, F_DUPFD_CLOEXEC);
	if (moved >= 0)
		rt_descriptor_opened(thread, (uint32_t)moved, owner);
	rt_close_locked(thread, (uint32_t)descriptor);
	return moved;
}

void rt_close_hidden(struct rt_thread *thread, uint32_t descriptor,
		     enum rt_descriptor owner)
{
	if (rt_descriptor_kind(descriptor) == owner)
		rt_close_locked(thread, descriptor);
}

void rt_forget_block(void)
{
	stage.kind = NULL;
}

/* Its addresses stay taken, so that nothing else is ever there. */
void rt_abandon_block(void)
{
	rt_change_pages(RM_SHIELD_UNMAP, stage.address,
			stage.address + RT_BLOCK, 0);
	stage = (struct stage){ 0 };
}

static int32_t stage_block(struct rt_use *use, rt_fetcher *fetch,
			   uint32_t block)
{
	int32_t error;

	if (stage.kind == use->file->kind &&
	    stage.number == use->file->number && stage.block == block)
		return 0;
	if (!stage.address && !(stage.address = rt_take_memory(RT_BLOCK)))
		return -ENOMEM;
	rt_change_pages(RM_SHIELD_DISCARD, stage.address,
			stage.address + RT_BLOCK, 0);
	error = fetch(use, stage.address, block);
	stage = (struct stage){ stage.address, error ? NULL : use->file->kind,
				use->file->number, block };
	return error;
}

int32_t rt_read_blocks(struct rt_use *use, rt_fetcher *fetch, uint32_t to,
		       uint32_t size, uint32_t offset)
{
	for (uint32_t done = 0, part; done < size; done += part) {
		const uint32_t within = (offset + done) % RT_BLOCK;
		int32_t error =
			stage_block(use, fetch, (offset + done) / RT_BLOCK);

		part = HAL_MIN(size - done, RT_BLOCK - within);
		if (!error && !rt_move(to + done, stage.address + within, part))
			error = -EFAULT;
		/* A short count would pass for the file's end. */
		if (error)
			return error;
	}
	return (int32_t)size;
}

static int32_t fill_by_reading(void *source, uint32_t start, uint32_t end,
			       uint64_t offset)
{
	struct rt_use *use = source;
	const uint32_t size = use->file->kind->describe(use->file).size;
	int32_t result = 0;

	if (offset < size)
		result = use->file->kind->read(
			use, start,
			HAL_MIN(end - start, size - (uint32_t)offset),
			(uint32_t)offset);
	return HAL_MIN(result, 0);
}

int32_t rt_map_by_reading(struct rt_use *use, const uint32_t *args)
{
	return rt_map_copy(args, fill_by_reading, use);
}
