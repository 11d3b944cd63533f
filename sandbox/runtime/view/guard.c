// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keeps an app that may read from giving Linux what it has read, as programs do by
 * habit. An app that means to leak has other ways, and this does not stop it.
 */
#include <linux/memfd.h>
#include <linux/prctl.h>
#include <linux/tee.h>

#include "parts.h"

#define STDOUT 1
#define STDERR 2
/* A socket option that is a number or a time. */
#define LONGEST_SETTING 16

static int32_t refuse(struct rt_thread *thread, const char *what,
		      const char *stream)
{
	rt_note(thread, "refused ", what,
		"; to allow that, sign the app --write ", stream);
	return -EACCES;
}

static void note_path_locked(struct rt_thread *thread, const char *path)
{
	rt_note_locked(thread, "refused a write to ", path,
		       "; to allow that, sign the app --write PATH");
}

int32_t rt_guard_name(struct rt_thread *thread, const struct rt_name *name)
{
	if (!rt_is_guarded() || name->is_writable)
		return 0;
	rt_lock();
	note_path_locked(thread, name->path);
	rt_unlock();
	return -EACCES;
}

void rt_guard_start(struct rt_thread *thread)
{
	if (rt_list.streams & RM_STREAM_STDOUT && rt_descriptor_kind(STDOUT))
		rt_descriptor_is(thread, STDOUT, RT_OUTLET);
	if (rt_list.streams & RM_STREAM_STDERR && rt_descriptor_kind(STDERR))
		rt_descriptor_is(thread, STDERR, RT_OUTLET);
}

/* One thread wakes another by writing a number: 0 or 1, in at most 8 bytes. */
static bool is_wake_up(uint32_t number, const uint32_t *args)
{
	uint64_t value = 0;

	return (number == __NR_write || number == __NR_send) &&
	       args[2] <= sizeof(value) && rt_read(&value, args[1], args[2]) &&
	       value <= 1;
}

static int32_t check_write(struct rt_thread *thread, uint32_t descriptor,
			   const uint32_t *args)
{
	const enum rt_descriptor kind = rt_descriptor_kind(descriptor);
	const struct rt_file *file;

	/* A vforked child may have put another descriptor in that place. */
	if ((kind == RT_OUTLET && !thread->is_vforked) ||
	    (kind == RT_WAKER && is_wake_up(rt_call_number(thread), args)))
		return 0;
	/* The loader says only why the app cannot start. */
	if (descriptor == STDERR && rt_is_loader(thread))
		return 0;
	if (kind == RT_SOCKET)
		return refuse(thread, "a write to a socket", "network");
	if (kind == RT_WAKER)
		return refuse(thread, "a write to a pipe", "pipes");
	if (descriptor == STDOUT)
		return refuse(thread, "a write to standard output", "stdout");
	if (descriptor == STDERR)
		return refuse(thread, "a write to standard error", "stderr");
	rt_lock();
	file = rt_file_at(descriptor);
	note_path_locked(thread, file ? file->path : "a file that it has open");
	rt_unlock();
	return -EACCES;
}

/* What is written to a shared mapping is Linux's at once. */
static int32_t check_mapping(struct rt_thread *thread, const uint32_t *args)
{
	if ((args[3] & MAP_TYPE) == MAP_PRIVATE || !(args[2] & PROT_WRITE))
		return 0;
	if (!(args[3] & MAP_ANONYMOUS))
		return check_write(thread, args[4], args);
	return rt_list.streams & RM_STREAM_PIPES ?
		       0 :
		       refuse(thread, "memory that is shared", "pipes");
}

static int32_t check_protection(struct rt_thread *thread, const uint32_t *args)
{
	const struct rt_region *region;
	bool gains = false;

	rt_lock();
	for (uint32_t at = args[0];
	     args[2] & PROT_WRITE && (region = rt_region_from(at)) &&
	     region->start < (uint64_t)args[0] + args[1];
	     at = region->end)
		gains |= region->kind == RT_SHARED &&
			 !(region->rights & PROT_WRITE);
	if (gains)
		rt_note_locked(thread, "refused to make shared memory writable;"
				       " map it writable at first");
	rt_unlock();
	return gains ? -EACCES : 0;
}

static int32_t check(struct rt_thread *thread, const uint32_t *args)
{
	switch (rt_call_number(thread)) {
	case __NR_write:
	case __NR_pwrite64:
	case __NR_writev:
	case __NR_pwritev:
	case __NR_pwritev2:
	case __NR_vmsplice:
	case __NR_send:
	case __NR_sendto:
	case __NR_sendmsg:
	case __NR_sendmmsg:
	case __NR_fsetxattr:
	case __NR_fremovexattr:
	case __NR_ftruncate:
	case __NR_ftruncate64:
		return check_write(thread, args[0], args);
	case __NR_setsockopt:
		return args[4] > LONGEST_SETTING ?
			       check_write(thread, args[0], args) :
			       0;
	case __NR_bind:
	case __NR_connect:
		return rt_list.streams & RM_STREAM_NETWORK ?
			       0 :
			       refuse(thread, "a connection", "network");
	case __NR_mmap2:
		return check_mapping(thread, args);
	case __NR_mprotect:
		return check_protection(thread, args);
	case __NR_execve:
	case __NR_execveat:
		return rt_list.streams & RM_STREAM_EXEC ?
			       0 :
			       refuse(thread, "to start a program", "exec");
	case __NR_sethostname:
	case __NR_chroot:
	case __NR_mount:
	case __NR_umount2:
	case __NR_rt_sigqueueinfo:
	case __NR_rt_tgsigqueueinfo:
		return -EPERM;
	case __NR_pidfd_send_signal:
		return args[2] ? -EPERM : 0;
	default:
		return 0;
	}
}

bool rt_guard_refuses(struct rt_thread *thread, const uint32_t *args,
		      int32_t *result)
{
	const uint32_t number = rt_call_number(thread);

	*result = 0;
	if (number == __NR_prctl && args[0] == PR_SET_NAME)
		return true;
	if (number == __NR_memfd_create) {
		rt_lock();
		*result = thread->is_vforked ?
				  -EACCES :
				  rt_tmp_open(thread, NULL,
					      O_RDWR | (args[1] & MFD_CLOEXEC ?
								O_CLOEXEC :
								0),
					      0600);
		rt_unlock();
		return true;
	}
	*result = check(thread, args);
	return *result;
}

static void learn_pair(struct rt_thread *thread, uint32_t address,
		       enum rt_descriptor kind)
{
	int32_t pair[2];

	if (!rt_get(pair, address))
		return;
	for (unsigned int i = 0; i < 2; i++)
		if (rt_descriptor_kind((uint32_t)pair[i]))
			rt_descriptor_is(thread, pair[i], kind);
}

void rt_guard_learn(struct rt_thread *thread, const uint32_t *args,
		    int32_t result)
{
	const enum rt_descriptor pipe =
		rt_list.streams & RM_STREAM_PIPES ? RT_OUTLET : RT_WAKER;

	if (result < 0)
		return;
	switch (rt_call_number(thread)) {
	case __NR_socket:
	case __NR_accept:
	case __NR_accept4:
		rt_descriptor_is(thread, result,
				 rt_list.streams & RM_STREAM_NETWORK ?
					 RT_OUTLET :
					 RT_SOCKET);
		break;
	case __NR_eventfd2:
		rt_descriptor_is(thread, result, pipe);
		break;
	case __NR_pipe:
	case __NR_pipe2:
		learn_pair(thread, args[0], pipe);
		break;
	case __NR_socketpair:
		learn_pair(thread, args[3], pipe);
		break;
	case __NR_ioctl: /* The library's requests, and sealed frames. */
		if (args[1] == TEE_IOC_SHM_ALLOC)
			rt_descriptor_is(thread, result, RT_OUTLET);
		break;
	default:
		break;
	}
}
