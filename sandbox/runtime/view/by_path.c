// SPDX-License-Identifier: BSD-2-Clause
/* The calls that take a path. */
#include "parts.h"

#define RENAME_NOREPLACE 1U
#define NONE (-1)

enum action {
	NO_PATH,
	OPEN,
	DESCRIBE,
	ACCESS,
	READ_LINK,
	ENTER,
	/* It tells Linux nothing but the path. */
	LOOK,
	/* The rest change something. */
	MAKE_FOLDER,
	REMOVE,
	RENAME,
	RESIZE,
	/* Its times, its owner or its mode. */
	TOUCH,
	OTHER,
};

/* Which arguments are the folder and the path, and of a second path. */
static const struct form {
	uint8_t action;
	int8_t folder, path, second_folder, second_path;
} forms[RT_CALLS] = {
/* clang-format off */
#define PLAIN(name, action) [__NR_##name] = { action, NONE, 0, NONE, NONE }
#define AT(name, action) [__NR_##name] = { action, 0, 1, NONE, NONE }
	PLAIN(open, OPEN), PLAIN(creat, OPEN), AT(openat, OPEN),
	PLAIN(stat64, DESCRIBE), PLAIN(lstat64, DESCRIBE),
	AT(fstatat64, DESCRIBE), AT(statx, DESCRIBE),
	PLAIN(access, ACCESS), AT(faccessat, ACCESS), AT(faccessat2, ACCESS),
	PLAIN(readlink, READ_LINK), AT(readlinkat, READ_LINK),
	PLAIN(chdir, ENTER),
	PLAIN(getxattr, LOOK), PLAIN(lgetxattr, LOOK),
	PLAIN(statfs, LOOK), PLAIN(statfs64, LOOK),
	[__NR_inotify_add_watch] = { LOOK, NONE, 1, NONE, NONE },
	PLAIN(mkdir, MAKE_FOLDER), AT(mkdirat, MAKE_FOLDER),
	PLAIN(unlink, REMOVE), PLAIN(rmdir, REMOVE), AT(unlinkat, REMOVE),
	[__NR_rename] = { RENAME, NONE, 0, NONE, 1 },
	[__NR_renameat] = { RENAME, 0, 1, 2, 3 },
	[__NR_renameat2] = { RENAME, 0, 1, 2, 3 },
	PLAIN(truncate, RESIZE), PLAIN(truncate64, RESIZE),
	PLAIN(chmod, TOUCH), AT(fchmodat, TOUCH),
	PLAIN(chown32, TOUCH), PLAIN(lchown32, TOUCH), AT(fchownat, TOUCH),
	AT(utimensat, TOUCH), AT(utimensat_time64, TOUCH),
	PLAIN(mknod, OTHER), AT(mknodat, OTHER),
	PLAIN(setxattr, OTHER), PLAIN(lsetxattr, OTHER), PLAIN(removexattr, OTHER),
	[__NR_link] = { OTHER, NONE, 0, NONE, 1 },
	[__NR_linkat] = { OTHER, 0, 1, 2, 3 },
	[__NR_symlink] = { OTHER, NONE, 1, NONE, NONE },
	[__NR_symlinkat] = { OTHER, 1, 2, NONE, NONE },
	/* clang-format on */
};

struct call {
	struct rt_thread *thread;
	uint32_t number;
	struct form form;
	bool changes_it;
	/* As Linux is to get them, and those of them that follow the path. */
	uint32_t args[6];
	const uint32_t *rest;
	struct rt_name name, second;
};

static int32_t resolve(struct call *call, int folder, int path,
		       struct rt_name *name)
{
	const int32_t error = rt_resolve(
		call->thread, folder == NONE ? RT_HERE : call->args[folder],
		call->args[path], call->changes_it, name);

	if (error)
		return error;
	if (folder != NONE)
		call->args[folder] = name->their_folder;
	call->args[path] = name->their_path;
	return 0;
}

static int32_t forward(struct call *call)
{
	return rt_perform(call->thread, call->args);
}

static uint32_t facts_buffer(const struct call *call)
{
	return call->rest[call->number == __NR_statx ? 2 : 0];
}

static int32_t change_temporary(struct call *call)
{
	const char *path = call->name.path;
	const uint32_t *rest = call->rest;
	const uint32_t flags = call->number == __NR_renameat2 ? rest[2] : 0;

	switch (call->form.action) {
	case MAKE_FOLDER:
		return rt_tmp_make_folder(path, rest[0]);
	case REMOVE:
		return rt_tmp_remove(path, call->number == __NR_unlinkat ?
						   rest[0] & AT_REMOVEDIR :
						   call->number == __NR_rmdir);
	case RENAME:
		return flags & ~RENAME_NOREPLACE ?
			       -EINVAL :
			       rt_tmp_rename(path, call->second.path, !flags);
	case RESIZE:
		return rt_tmp_resize(path,
				     call->number == __NR_truncate ?
					     rest[0] :
					     (uint64_t)rest[2] << 32 | rest[1]);
	default:
		return -EPERM;
	}
}

static int32_t serve_temporary_locked(struct call *call)
{
	const enum action action = call->form.action;
	struct rt_facts facts;

	if (action > LOOK && action != TOUCH)
		return change_temporary(call);
	if (!rt_tmp_facts(call->name.path, &facts))
		return rt_tmp_missing(call->name.path);
	switch (action) {
	case DESCRIBE:
		return rt_give_facts(call->thread, facts, facts_buffer(call));
	case READ_LINK:
		return -EINVAL;
	case ENTER:
		if (!S_ISDIR(facts.mode))
			return -ENOTDIR;
		if (!call->thread->is_vforked)
			rt_set_folder(call->name.path);
		return 0;
	case LOOK:
		return -EOPNOTSUPP;
	default:
		return 0;
	}
}

/* A listed file is there if Linux has it. Nothing on the way to it is a link. */
static int32_t describe(struct call *call)
{
	const struct rt_name *name = &call->name;
	const uint32_t path = rt_reserve(call->thread, RM_FILE_MAX_NAME + 1);
	const bool follows = call->number == __NR_stat64 ||
			     (call->number != __NR_lstat64 &&
			      !(call->rest[call->number != __NR_statx] &
				AT_SYMLINK_NOFOLLOW));
	struct rt_facts facts;
	int32_t error =
		rt_move_string(path, name->their_path, RM_FILE_MAX_NAME + 1);

	if (error >= 0)
		error = rt_linux_facts(call->thread, name->their_folder, path,
				       follows || name->kind != RT_ORDINARY ?
					       0 :
					       AT_SYMLINK_NOFOLLOW,
				       &facts);
	if (error)
		return error;
	if (name->kind == RT_LISTED) {
		const int64_t changed = facts.changed;

		facts = rt_listed_facts(name->entry);
		facts.changed = changed;
	} else if (name->kind == RT_ABOVE_LISTED) {
		facts.mode = S_IFDIR | (facts.mode & ~S_IFMT);
	} else if (!rt_amend_facts(call->thread, name, &facts)) {
		return forward(call);
	}
	return rt_give_facts(call->thread, facts, facts_buffer(call));
}

static int32_t enter(struct call *call)
{
	const int32_t error = forward(call);

	if (!error && !call->thread->is_vforked) {
		rt_lock();
		rt_set_folder(call->name.path[0] == '/' ? call->name.path :
							  NULL);
		rt_unlock();
	}
	return error;
}

static int32_t serve(struct call *call)
{
	const enum rt_name_kind kind = call->name.kind;
	const bool has_second = call->form.second_path != NONE;
	int32_t error = 0;

	if (kind == RT_UNLISTED)
		return call->form.action == MAKE_FOLDER ||
				       call->form.action == OTHER ?
			       -EROFS :
			       -ENOENT;
	if (has_second && call->second.kind == RT_UNLISTED)
		return -EROFS;
	switch (call->form.action) {
	case DESCRIBE:
		return kind != RT_ORDINARY || RT_MAY(READ) ? describe(call) :
							     forward(call);
	case READ_LINK:
		return kind == RT_ORDINARY ? forward(call) : -EINVAL;
	case ENTER:
		return enter(call);
	case ACCESS:
	case LOOK:
		return forward(call);
	default:
		error = rt_guard_name(call->thread, &call->name);
		if (!error && has_second)
			error = rt_guard_name(call->thread, &call->second);
		return error ?: forward(call);
	}
}

static __attribute__((noinline)) int32_t
serve_paths(struct rt_thread *thread, struct form form, const uint32_t *args)
{
	struct call call;
	uint32_t flags = O_CREAT | O_WRONLY | O_TRUNC;
	int32_t result;

	call.thread = thread;
	call.number = rt_call_number(thread);
	call.form = form;
	call.rest = call.args + form.path + 1;
	memcpy(call.args, args, sizeof(call.args));
	if (call.number != __NR_creat)
		flags = form.action == OPEN ? call.rest[0] : 0;
	call.changes_it = form.action > LOOK || flags & O_CREAT;
	result = resolve(&call, form.folder, form.path, &call.name);
	if (!result && form.second_path != NONE)
		result = resolve(&call, form.second_folder, form.second_path,
				 &call.second);
	if (result)
		return result;

	if (form.action == OPEN)
		return rt_open_name(thread, &call.name, flags,
				    call.rest[call.number != __NR_creat]);
	if (form.second_path != NONE &&
	    (call.name.kind == RT_TEMPORARY) !=
		    (call.second.kind == RT_TEMPORARY))
		return -EXDEV;
	if (call.name.kind != RT_TEMPORARY)
		return serve(&call);
	rt_lock();
	result = serve_temporary_locked(&call);
	rt_unlock();
	return result;
}

static int32_t enter_descriptor(struct rt_thread *thread, const uint32_t *args)
{
	const struct rt_file *file;
	int32_t error = 0;

	rt_lock();
	file = rt_file_at(args[0]);
	if (!file || !file->kind->list)
		error = rt_zero_or_error(__NR_fchdir, rt_host(fchdir, args[0]));
	if (!error && !thread->is_vforked)
		rt_set_folder(file && file->path[0] == '/' ? file->path : NULL);
	rt_unlock();
	return error;
}

bool rt_call_by_path(struct rt_thread *thread, const uint32_t *args,
		     int32_t *result)
{
	const uint32_t number = rt_call_number(thread);
	const struct form form = forms[number < RT_CALLS ? number : 0];
	char first = '/';

	if (number == __NR_fchdir) {
		*result = enter_descriptor(thread, args);
		return true;
	}
	if (!form.action)
		return false;
	/* With no path it is about the descriptor. */
	if (form.folder != NONE && form.second_path == NONE &&
	    (form.action == TOUCH || form.action == DESCRIBE ||
	     form.action == READ_LINK) &&
	    (!args[form.path] || (rt_get(first, args[form.path]) && !first)))
		return false;
	*result = serve_paths(thread, form, args);
	return true;
}
