// SPDX-License-Identifier: BSD-2-Clause
/* The /tmp of an app that may read. It is the process's own memory. */
#include "parts.h"

#define NODES 1024U
#define ROOT 0
#define SMALLEST 0x10000U
/* A file cannot move while it is mapped, so it first gets room to grow. */
#define SMALLEST_MAPPED 0x1000000U
#define LARGEST 0x10000000U
#define FIRST_INODE 0x40000000U
#define PERMISSIONS 07777U

static struct node {
	uint32_t mode; /* 0 while it is free */
	uint32_t address, size, room;
	uint32_t mapped_pages; /* counted once for each mapping */
	char path[RT_SHORT_PATH]; /* empty if it has no name */
} nodes[NODES];
/* None from here up has been used. */
static uint32_t node_count;

static const struct rt_file_kind regular, folder;

static uint32_t number_of(const struct node *node)
{
	return (uint32_t)(node - nodes);
}

static struct node *find(const char *path, uint32_t size)
{
	if (!node_count)
		nodes[node_count++] =
			(struct node){ S_IFDIR | 01777, .path = "/tmp" };
	for (uint32_t i = 0; size && size < RT_SHORT_PATH && i < node_count;
	     i++)
		if (nodes[i].mode && !nodes[i].path[size] &&
		    !rt_compare(nodes[i].path, path, size) &&
		    rt_length(nodes[i].path) == size)
			return &nodes[i];
	return NULL;
}

static struct node *named(const char *path)
{
	return find(path, rt_length(path));
}

static bool is_below(const struct node *node, const char *path)
{
	return node->mode && rt_is_within(node->path, path) &&
	       node->path[rt_length(path)];
}

/* Whether something new could have that path. */
static int32_t check_place(const char *path)
{
	bool is_parent = true;

	for (uint32_t size = rt_length(path); --size;) {
		const struct node *above =
			path[size] == '/' ? find(path, size) : NULL;

		if (above && !S_ISDIR(above->mode))
			return -ENOTDIR;
		if (above && is_parent)
			return rt_length(path) < RT_SHORT_PATH ? 0 :
								 -ENAMETOOLONG;
		is_parent &= path[size] != '/';
	}
	return -ENOENT;
}

int32_t rt_tmp_missing(const char *path)
{
	return check_place(path) ?: -ENOENT;
}

static int32_t make(const char *path, uint32_t mode, struct node **made)
{
	const int32_t error = path ? check_place(path) : 0;
	uint32_t i = ROOT + 1;

	if (error)
		return error;
	find("", 0);
	while (i < node_count && nodes[i].mode)
		i++;
	if (i == NODES)
		return -ENOSPC;
	node_count = HAL_MAX(node_count, i + 1);
	*made = &nodes[i];
	nodes[i] = (struct node){ .mode = mode };
	if (path)
		memcpy(nodes[i].path, path, rt_length(path));
	return 0;
}

static void free_if_unused(struct node *node)
{
	if (node->path[0] || node->mapped_pages ||
	    rt_is_open(S_ISDIR(node->mode) ? &folder : &regular,
		       number_of(node)))
		return;
	if (node->room && rt_regions_can_change())
		rt_unmap(node->address, node->address + node->room);
	node->mode = node->room = 0;
}

static int32_t make_room(struct node *node, uint64_t size)
{
	uint32_t room = SMALLEST, address;

	if (size <= node->room)
		return 0;
	if (size > LARGEST)
		return -EFBIG;
	while (room < size)
		room *= 2;
	address = node->mapped_pages ? 0 : rt_take_memory(room);
	if (!address)
		return -ENOSPC;
	rt_change_pages(RM_SHIELD_SWAP, node->address,
			node->address + node->room, address);
	if (node->room)
		rt_unmap(node->address, node->address + node->room);
	node->address = address;
	node->room = room;
	return 0;
}

static int32_t set_size(struct node *node, uint64_t size)
{
	const int32_t error =
		S_ISDIR(node->mode) ? -EISDIR : make_room(node, size);
	const uint32_t end = node->address + (uint32_t)size;

	if (error)
		return error;
	if (size < node->size) {
		rt_zero(end, RT_PAGE_UP(end) - end);
		rt_change_pages(RM_SHIELD_DISCARD, RT_PAGE_UP(end),
				node->address + node->room, 0);
	}
	node->size = (uint32_t)size;
	return 0;
}

static struct rt_facts facts_of(const struct node *node)
{
	return (struct rt_facts){ node->mode, node->size,
				  .inode = FIRST_INODE + number_of(node) };
}

static struct rt_facts describe(const struct rt_file *file)
{
	return facts_of(&nodes[file->number]);
}

static int32_t read(struct rt_use *use, uint32_t to, uint32_t size,
		    uint32_t offset)
{
	return rt_move(to, nodes[use->file->number].address + offset, size) ?
		       (int32_t)size :
		       -EFAULT;
}

static int32_t write(struct rt_use *use, uint32_t from, uint32_t size,
		     uint32_t offset)
{
	struct node *node = &nodes[use->file->number];
	const uint32_t old_size = node->size;
	const int32_t error = set_size(node, HAL_MAX(old_size, offset + size));

	if (error)
		return error;
	if (rt_move(node->address + offset, from, size))
		return (int32_t)size;
	set_size(node, old_size);
	return -EFAULT;
}

static int32_t resize(struct rt_file *file, uint64_t size)
{
	return set_size(&nodes[file->number], size);
}

/* A shared mapping is the file's own memory, wherever that is. */
static int32_t map(struct rt_use *use, const uint32_t *args)
{
	struct node *node = &nodes[use->file->number];
	const uint64_t end = (uint64_t)args[5] * RT_PAGE + args[1];

	if (args[2] & PROT_EXEC)
		return -EACCES;
	if ((args[3] & MAP_TYPE) == MAP_PRIVATE)
		return rt_map_by_reading(use, args);
	if (args[3] & (MAP_FIXED | MAP_FIXED_NOREPLACE))
		return -EINVAL;
	if (make_room(node, HAL_MAX(end, (uint64_t)SMALLEST_MAPPED)))
		return -ENOMEM;
	node->mapped_pages += RT_PAGE_UP(args[1]) / RT_PAGE;
	return (int32_t)(node->address + args[5] * RT_PAGE);
}

void rt_tmp_unmapped(uint32_t address, uint32_t size)
{
	const uint32_t pages = RT_PAGE_UP(size) / RT_PAGE;

	for (struct node *node = nodes; node < nodes + node_count; node++) {
		if (node->mapped_pages &&
		    address - node->address < node->room) {
			node->mapped_pages -=
				HAL_MIN(pages, node->mapped_pages);
			free_if_unused(node);
		}
	}
}

/* The node's name in that folder, or NULL. */
static const char *name_in(const struct node *node, const char *path)
{
	const char *name = node->path + rt_length(path) + 1;

	if (!path[0] || !is_below(node, path))
		return NULL;
	for (const char *at = name; *at; at++)
		if (*at == '/')
			return NULL;
	return name;
}

/* The offset counts "." and "..", and then the nodes. */
static int32_t list(struct rt_use *use, const uint32_t *args)
{
	struct rt_file *file = use->file;
	uint32_t done = 0;

	for (; file->offset < 2 + node_count; file->offset++) {
		const uint32_t next = (uint32_t)file->offset;
		const struct node *node =
			&nodes[next < 2 ? file->number : next - 2];
		const char *name =
			next < 2 ? &".."[1 - next] :
				   name_in(node, nodes[file->number].path);
		struct {
			uint64_t inode, next;
			uint16_t size;
			uint8_t type;
			char name[RT_SHORT_PATH + 5];
		} entry = { facts_of(node).inode, next + 1,
			    .type = (uint8_t)(node->mode >> 12) };

		if (!name)
			continue;
		entry.size = (19 + rt_length(name) + 8) & -8U;
		if (entry.size > args[2] - done)
			return done ? (int32_t)done : -EINVAL;
		memcpy(entry.name, name, rt_length(name));
		if (!rt_write(args[1] + done, &entry, entry.size))
			return -EFAULT;
		done += entry.size;
	}
	return (int32_t)done;
}

static void close(struct rt_thread *thread, const struct rt_file *file)
{
	(void)thread;
	free_if_unused(&nodes[file->number]);
}

static const struct rt_file_kind regular = { describe, read, write,
					     resize,   map,  .close = close };
static const struct rt_file_kind folder = { describe, .list = list,
					    .close = close };

bool rt_tmp_facts(const char *path, struct rt_facts *facts)
{
	const struct node *node = named(path);

	if (node)
		*facts = facts_of(node);
	return node;
}

static int32_t check_opening(const struct node *node, uint32_t flags)
{
	if (flags & O_CREAT && flags & O_EXCL)
		return -EEXIST;
	if (!S_ISDIR(node->mode))
		return flags & O_DIRECTORY ? -ENOTDIR : 0;
	return flags & (O_ACCMODE | O_CREAT | O_TRUNC) ? -EISDIR : 0;
}

int32_t rt_tmp_open(struct rt_thread *thread, const char *path, uint32_t flags,
		    uint32_t mode)
{
	struct node *node = path ? named(path) : NULL;
	const bool is_new = !node;
	int32_t result =
		node ? check_opening(node, flags) :
		path && !(flags & O_CREAT) ?
		       rt_tmp_missing(path) :
		       make(path, S_IFREG | (mode & PERMISSIONS), &node);

	if (result)
		return result;
	result = rt_present(
		thread, rt_stand_in(thread, flags),
		(struct rt_file){ S_ISDIR(node->mode) ? &folder : &regular,
				  flags, .number = number_of(node) },
		node->path);
	if (result >= 0 && flags & O_TRUNC)
		set_size(node, 0);
	if (result < 0 && is_new)
		node->path[0] = '\0';
	free_if_unused(node);
	return result;
}

int32_t rt_tmp_make_folder(const char *path, uint32_t mode)
{
	struct node *node;

	return named(path) ? -EEXIST :
			     make(path, S_IFDIR | (mode & PERMISSIONS), &node);
}

int32_t rt_tmp_remove(const char *path, bool is_folder)
{
	struct node *node = named(path);

	if (!node)
		return rt_tmp_missing(path);
	if (S_ISDIR(node->mode) != is_folder)
		return is_folder ? -ENOTDIR : -EISDIR;
	if (number_of(node) == ROOT)
		return -EBUSY;
	for (uint32_t i = 0; i < node_count; i++)
		if (is_below(&nodes[i], path))
			return -ENOTEMPTY;
	node->path[0] = '\0';
	free_if_unused(node);
	return 0;
}

static int32_t check_renaming(const char *from, const char *to)
{
	const int32_t error = named(to) ? 0 : check_place(to);

	if (error)
		return error;
	if (rt_is_within(to, from))
		return -EINVAL;
	if (rt_is_within(from, to))
		return -ENOTEMPTY;
	for (uint32_t i = 0; i < node_count; i++)
		if (is_below(&nodes[i], from) &&
		    rt_length(nodes[i].path) - rt_length(from) +
				    rt_length(to) >=
			    RT_SHORT_PATH)
			return -ENAMETOOLONG;
	return 0;
}

int32_t rt_tmp_rename(const char *from, const char *to, bool may_replace)
{
	const struct node *node = named(from), *replaced = named(to);
	int32_t error;

	if (!node)
		return check_place(from) ?: check_place(to) ?: -ENOENT;
	if (replaced && (replaced == node || !may_replace))
		return may_replace ? 0 : -EEXIST;
	error = check_renaming(from, to);
	if (!error && replaced)
		error = rt_tmp_remove(to, S_ISDIR(node->mode));
	for (uint32_t i = 0; !error && i < node_count; i++) {
		const char *rest = nodes[i].path + rt_length(from);
		char path[RT_SHORT_PATH] = { 0 };

		if (!nodes[i].mode || !rt_is_within(nodes[i].path, from))
			continue;
		memcpy(path, to, rt_length(to));
		memcpy(path + rt_length(to), rest, rt_length(rest));
		memcpy(nodes[i].path, path, sizeof(path));
	}
	return error;
}

int32_t rt_tmp_resize(const char *path, uint64_t size)
{
	struct node *node = named(path);

	return node ? set_size(node, size) : rt_tmp_missing(path);
}
