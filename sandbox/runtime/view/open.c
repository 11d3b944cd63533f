// SPDX-License-Identifier: BSD-2-Clause
/* Decides what the app gets when it opens a path. */
#include "parts.h"

#define NULL_DEVICE 0x103

static struct rt_facts describe_null(const struct rt_file *file)
{
	(void)file;
	return (struct rt_facts){ .mode = S_IFCHR | 0666,
				  .device = NULL_DEVICE };
}

static int32_t read_nothing(struct rt_use *use, uint32_t to, uint32_t size,
			    uint32_t offset)
{
	(void)use, (void)to, (void)size, (void)offset;
	return 0;
}

static int32_t discard(struct rt_use *use, uint32_t from, uint32_t size,
		       uint32_t offset)
{
	(void)use, (void)from, (void)offset;
	return (int32_t)size;
}

/* Linux would see what goes to its own. */
static const struct rt_file_kind null = { describe_null, read_nothing, discard,
					  .is_stream = true };
/* It is Linux's, and the runtime only remembers its path. */
static const struct rt_file_kind named;

static bool is(const struct rt_name *name, const char *path)
{
	return rt_length(path) == name->size &&
	       !rt_compare(name->path, path, name->size);
}

static bool writes(uint32_t flags)
{
	return (flags & O_ACCMODE) == O_WRONLY ||
	       flags & (O_CREAT | O_TRUNC | __O_TMPFILE);
}

static int32_t open_in_linux(struct rt_thread *thread,
			     const struct rt_name *name, uint32_t flags,
			     uint32_t mode)
{
	if (name->kind == RT_LISTED || name->kind == RT_ABOVE_LISTED)
		flags &= ~O_NOFOLLOW;
	return rt_perform_as(thread, __NR_openat,
			     RT_ARGS(name->their_folder, name->their_path,
				     flags & ~RM_SHIELD_OPEN_AS_IT_IS, mode));
}

/* The loader looks in many places, so only what is there is worth a note. */
static int32_t refuse_unlisted(struct rt_thread *thread,
			       const struct rt_name *name)
{
	if (!is(name, "/etc/ld.so.cache") &&
	    !rt_perform_as(thread, __NR_faccessat,
			   RT_ARGS(name->their_folder, name->their_path, 0)))
		rt_note(thread, "refused ", name->path,
			", which is not listed; sign the app --with it");
	return -ENOENT;
}

static int32_t remember(struct rt_thread *thread, int32_t descriptor,
			const struct rt_name *name)
{
	return rt_present(thread, descriptor,
			  (struct rt_file){ .kind = &named }, name->path);
}

static int32_t present_locked(struct rt_thread *thread, int32_t descriptor,
			      const struct rt_name *name, uint32_t flags)
{
	const bool is_raw = flags & RM_SHIELD_OPEN_AS_IT_IS;

	if (name->kind == RT_LISTED)
		return rt_open_listed(thread, descriptor, name, flags);
	/* Or Linux could pass a sealed file off as the random bytes. */
	if (rt_descriptor_kind((uint32_t)descriptor) == RT_RANDOM)
		return descriptor;
	if (name->kind == RT_ABOVE_LISTED ||
	    (name->is_writable && flags & O_DIRECTORY && !writes(flags)))
		return remember(thread, descriptor, name);
	if (rt_is_guarded() && is(name, "/dev/null"))
		return rt_present(thread, descriptor,
				  (struct rt_file){ &null, .flags = flags },
				  name->path);
	if (name->is_writable && (flags & O_ACCMODE) != O_RDONLY)
		return rt_descriptor_is(thread, descriptor, RT_OUTLET);
	if (is_raw || flags & (O_DIRECTORY | O_PATH))
		return descriptor;
	if (RT_MAY(READ) && !writes(flags))
		return rt_open_sealed(thread, descriptor, name, flags);
	return descriptor;
}

/* Any device of Linux's could forge a touch or a key, so the app gets none of them. */
static bool is_input(const struct rt_name *name, uint32_t flags)
{
	return RM_DEFENDS(own_touches) && !(flags & (O_DIRECTORY | O_PATH)) &&
	       (is(name, RM_SHIELD_PANEL_TOUCHES) ||
		(rt_is_within(name->path, "/dev/input") &&
		 !is(name, "/dev/input")));
}

/* Linux has no part in what these hold. */
static int32_t open_ours(struct rt_thread *thread, const struct rt_name *name,
			 uint32_t flags, uint32_t mode)
{
	int32_t result;

	/* It has descriptors of its own, of which the runtime keeps no record. */
	if (thread->is_vforked)
		return -EACCES;
	rt_lock();
	if (name->kind == RT_TEMPORARY)
		result = rt_tmp_open(thread,
				     flags & __O_TMPFILE ? NULL : name->path,
				     flags, mode);
	else if (is(name, "/dev/fb0"))
		result = rt_open_screen(thread, flags);
	else if (is(name, "/dev/input/event0"))
		result = rt_open_touch(thread, name, flags, !RT_MAY(DRAW));
	else if (is(name, RM_SHIELD_PANEL_TOUCHES))
		result = rt_open_touch(thread, name, flags, true);
	else
		result = -ENODEV;
	rt_unlock();
	return result;
}

int32_t rt_open_name(struct rt_thread *thread, const struct rt_name *name,
		     uint32_t flags, uint32_t mode)
{
	int32_t result = 0;

	if (name->kind != RT_LISTED && !writes(flags) &&
	    (name->kind == RT_UNLISTED ||
	     (rt_is_loader(thread) && RM_DEFENDS(listed_only))))
		return refuse_unlisted(thread, name);
	if (name->kind == RT_UNLISTED ||
	    (name->kind == RT_LISTED &&
	     (writes(flags) || (flags & O_ACCMODE) != O_RDONLY)))
		return -EROFS;
	/* What is opened from there could not be known as listed. */
	if (name->kind == RT_ABOVE_LISTED && name->size >= RT_SHORT_PATH)
		return -ENAMETOOLONG;
	if (name->kind == RT_TEMPORARY ||
	    (!(flags & RM_SHIELD_OPEN_AS_IT_IS) &&
	     (is_input(name, flags) || (RT_MAY(DRAW) && is(name, "/dev/fb0")))))
		return open_ours(thread, name, flags, mode);
	if (writes(flags) && !is(name, "/dev/null"))
		result = rt_guard_name(thread, name);
	if (!result)
		result = open_in_linux(thread, name, flags, mode);
	if (result == -ENOENT && name->kind == RT_LISTED &&
	    rt_entry_at(name->entry).name_size == name->size &&
	    name->path[0] == '/')
		rt_note(thread, name->path,
			" is listed, but this device does not have it");
	if (result < 0 || thread->is_vforked)
		return result;
	rt_lock();
	result = present_locked(thread, result, name, flags);
	/* So that the refusal of a write can name it. */
	if (rt_is_guarded() && flags & O_RDWR &&
	    rt_descriptor_kind((uint32_t)result) == RT_PLAIN)
		result = remember(thread, result, name);
	rt_unlock();
	return result;
}
