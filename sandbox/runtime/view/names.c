// SPDX-License-Identifier: BSD-2-Clause
/*
 * A path means what its text says. If Linux resolved it, Linux could make a listed
 * file pass for an ordinary one.
 */
#include "parts.h"

#define UNKNOWN "?"

/* Under the lock. Empty until it is needed, and Linux has been asked. */
static char current[RM_FILE_MAX_NAME + 1];

bool rt_is_within(const char *path, const char *folder)
{
	while (*folder && *path == *folder) {
		path++;
		folder++;
	}
	return !*folder && (!*path || *path == '/');
}

static bool is_temporary(const char *path)
{
	return RT_MAY(READ) && rt_is_within(path, "/tmp");
}

void rt_set_folder(const char *path)
{
	memcpy(current, path ?: "", path ? rt_length(path) + 1 : 1);
}

static void ask_for_current(struct rt_thread *thread)
{
	const uint32_t theirs = rt_reserve(thread, 0);
	const int32_t size = rt_host(getcwd, theirs, sizeof(current));

	if (size > (int32_t)sizeof(current) || !size)
		rt_lied(__NR_getcwd);
	if (size > 0 && rt_read(current, theirs, (uint32_t)size))
		current[size - 1] = '\0';
	if (size < 0 || current[0] != '/')
		rt_set_folder(UNKNOWN);
}

/* Linux is not told when the app goes into a folder of /tmp. */
int32_t rt_get_folder(struct rt_thread *thread, const uint32_t *args)
{
	int32_t size = 0;

	rt_lock();
	if (is_temporary(current)) {
		size = (int32_t)rt_length(current) + 1;
		if ((uint32_t)size > args[1])
			size = -ERANGE;
		else if (!rt_write(args[0], current, (uint32_t)size))
			size = -EFAULT;
	}
	rt_unlock();
	return size ?: rt_perform(thread, args);
}

/* Returns whether Linux knows that folder. */
static bool begin_at(struct rt_thread *thread, uint32_t folder,
		     struct rt_name *name)
{
	const struct rt_file *file;
	const char *path = current;
	bool is_known;

	rt_lock();
	file = rt_file_at(folder);
	if (folder != RT_HERE)
		path = file && file->path[0] == '/' ? file->path : UNKNOWN;
	else if (!current[0])
		ask_for_current(thread);
	name->size = path[1] || path[0] != '/' ? rt_length(path) : 0;
	memcpy(name->path, path, name->size);
	is_known = !is_temporary(path);
	rt_unlock();
	return is_known;
}

/* The last part of the path, from the slash at `start`, is complete. */
static void end_part(struct rt_name *name, uint32_t start)
{
	const char *part = name->path + start + 1;
	const uint32_t size = name->size - start - 1;
	const bool is_up = size == 2 && part[0] == '.' && part[1] == '.';

	if (is_up || !size || (size == 1 && part[0] == '.'))
		name->size = start;
	while (is_up && name->size > (name->path[0] != '/') &&
	       name->path[--name->size] != '/')
		;
}

static int32_t append(struct rt_name *name, uint32_t path)
{
	char piece[32] = { 0 }, next = '/';
	uint32_t start = name->size;

	for (uint32_t at = path;; at++) {
		const uint32_t in_piece = at % sizeof(piece);

		if (name->size == RM_FILE_MAX_NAME ||
		    at - path > RM_FILE_MAX_NAME)
			return -ENAMETOOLONG;
		if (next == '/')
			start = name->size;
		name->path[name->size++] = next;
		/* An aligned piece lies in one page. */
		if ((at == path || !in_piece) && !rt_get(piece, at - in_piece))
			return -EFAULT;
		next = piece[in_piece];
		if (!next || next == '/')
			end_part(name, start);
		if (!next)
			return 0;
	}
}

/* /tmp also shows what is listed there, unless the app has put its own in its place. */
static void uncover_listed(struct rt_name *name, bool changes_it)
{
	struct rt_facts facts;

	if (name->kind != RT_TEMPORARY || name->entry == RT_NO_ENTRY ||
	    changes_it)
		return;
	rt_lock();
	if (!rt_tmp_facts(name->path, &facts))
		name->kind = RT_LISTED;
	rt_unlock();
}

int32_t rt_resolve(struct rt_thread *thread, uint32_t folder, uint32_t path,
		   bool changes_it, struct rt_name *name)
{
	bool is_known = true;
	int32_t error;
	char first;

	if (!rt_get(first, path))
		return -EFAULT;
	if (!first)
		return -ENOENT;
	name->size = 0;
	if (first != '/')
		is_known = begin_at(thread, folder, name);
	error = append(name, path);
	if (error)
		return error;
	if (!name->size)
		name->path[name->size++] = '/';
	name->path[name->size] = '\0';
	rt_classify(name);
	uncover_listed(name, changes_it);

	name->their_folder = is_known ? folder : RT_HERE;
	name->their_path = path;
	if (!is_known && name->kind != RT_TEMPORARY)
		name->their_path = rt_send(thread, name->path, name->size + 1);
	return 0;
}
