// SPDX-License-Identifier: BSD-2-Clause
/* The calls on a descriptor of a file that the runtime presents. */
#include <asm-generic/ioctls.h>

#include "parts.h"

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define SEEK_DATA 3
#define SEEK_HOLE 4
#define MOST_PIECES 1024
#define CHANGEABLE_FLAGS (O_APPEND | O_NONBLOCK)
/* Not a result: Linux is to serve the call. */
#define FOR_LINUX INT32_MIN

static uint64_t wide(uint32_t low, uint32_t high)
{
	return (uint64_t)high << 32 | low;
}

static uint32_t size_of(const struct rt_file *file)
{
	return file->kind->describe(file).size;
}

static bool allows(const struct rt_file *file, bool is_write)
{
	return (file->flags & O_ACCMODE) != (is_write ? O_RDONLY : O_WRONLY) &&
	       !(file->flags & O_PATH);
}

static int32_t transfer(struct rt_use *use, bool is_write, uint32_t buffer,
			uint32_t size, uint64_t *offset)
{
	const struct rt_file *file = use->file;
	const struct rt_file_kind *kind = file->kind;
	uint64_t at;
	int32_t result;

	if (kind->list && !is_write)
		return -EISDIR;
	if (!allows(file, is_write) || !(is_write ? kind->write : kind->read))
		return -EBADF;
	size = HAL_MIN(size, (uint32_t)INT32_MAX);
	if (kind->is_stream)
		return (is_write ? kind->write : kind->read)(use, buffer, size,
							     0);
	at = is_write && file->flags & O_APPEND ? size_of(file) : *offset;
	if (at > INT64_MAX)
		return -EINVAL;
	if (!size || (!is_write && at >= size_of(file)))
		return 0;
	if (is_write && at + size > INT32_MAX)
		return -EFBIG;
	result = is_write ?
			 kind->write(use, buffer, size, (uint32_t)at) :
			 kind->read(use, buffer,
				    HAL_MIN(size, size_of(file) - (uint32_t)at),
				    (uint32_t)at);
	if (result > 0)
		*offset = at + (uint32_t)result;
	return result;
}

/* readv() and its kin. An offset of -1 is the file's own. */
static int32_t transfer_vector(struct rt_use *use, bool is_write,
			       const uint32_t *args, uint64_t given)
{
	uint64_t *offset = given == UINT64_MAX ? &use->file->offset : &given;
	uint32_t done = 0;

	if (args[2] > MOST_PIECES)
		return -EINVAL;
	for (uint32_t i = 0; i < args[2]; i++) {
		uint32_t piece[2];
		int32_t result = -EFAULT;

		if (rt_get(piece, args[1] + i * sizeof(piece)))
			result = transfer(use, is_write, piece[0],
					  HAL_MIN(piece[1], INT32_MAX - done),
					  offset);
		/* A short count would pass for the file's end. */
		if (result == -EIO) {
			*offset -= done;
			return result;
		}
		if (result < 0)
			return done ? (int32_t)done : result;
		done += (uint32_t)result;
		if ((uint32_t)result < piece[1] ||
		    (done && !is_write && use->file->kind->is_stream))
			break;
	}
	return (int32_t)done;
}

static int32_t seek(struct rt_file *file, uint64_t to, uint32_t whence,
		    uint64_t most)
{
	const uint32_t size = size_of(file);

	if (whence > SEEK_HOLE)
		return -EINVAL;
	if (whence >= SEEK_DATA && to >= size)
		return -ENXIO;
	if (whence == SEEK_HOLE)
		to = size;
	to += whence == SEEK_CUR ? file->offset : whence == SEEK_END ? size : 0;
	if (to > most)
		return to > INT64_MAX ? -EINVAL : -EOVERFLOW;
	file->offset = to;
	return 0;
}

static int32_t map(struct rt_use *use, const uint32_t *args)
{
	const struct rt_file *file = use->file;
	const bool writes_it =
		(args[3] & MAP_TYPE) != MAP_PRIVATE && args[2] & PROT_WRITE;

	if (!file->kind->map)
		return -ENODEV;
	if (!allows(file, false) || (writes_it && !allows(file, true)))
		return -EACCES;
	return rt_check_mapping(args) ?: file->kind->map(use, args);
}

static int32_t resize(struct rt_file *file, uint64_t size)
{
	if (!file->kind->resize || !allows(file, true) || size > INT64_MAX)
		return -EINVAL;
	return file->kind->resize(file, size);
}

/* No other process has the file, so every lock is granted. */
static int32_t change_or_lock(struct rt_file *file, const uint32_t *args)
{
	const uint16_t unlocked = F_UNLCK;

	switch (args[1]) {
	case F_GETFL:
		return (int32_t)(file->flags &
				 (O_ACCMODE | O_PATH | CHANGEABLE_FLAGS));
	case F_SETFL:
		file->flags ^= (file->flags ^ args[2]) & CHANGEABLE_FLAGS;
		return 0;
	case F_GETLK:
	case RT_GETLK64:
	case F_OFD_GETLK:
		return rt_put(args[2], unlocked) ? 0 : -EFAULT;
	case F_SETLK ... F_SETLKW:
	case RT_GETLK64 + 1 ... RT_SETLKW64:
	case F_OFD_SETLK ... F_OFD_SETLKW:
		return 0;
	default:
		return FOR_LINUX;
	}
}

static int32_t control(struct rt_use *use, const uint32_t *args)
{
	struct rt_file *file = use->file;
	uint32_t word;

	if (args[1] == FIOCLEX || args[1] == FIONCLEX)
		return FOR_LINUX;
	if (args[1] == FIONBIO) {
		if (!rt_get(word, args[2]))
			return -EFAULT;
		file->flags =
			(file->flags & ~O_NONBLOCK) | (word ? O_NONBLOCK : 0);
		return 0;
	}
	if (args[1] == FIONREAD && !file->kind->is_stream) {
		word = size_of(file) -
		       (uint32_t)HAL_MIN(file->offset, (uint64_t)size_of(file));
		return rt_put(args[2], word) ? 0 : -EFAULT;
	}
	return file->kind->control ? file->kind->control(use, args) : -ENOTTY;
}

static int32_t serve_data(struct rt_use *use, uint32_t number,
			  const uint32_t *args)
{
	uint64_t offset = wide(args[4], args[5]);

	switch (number) {
	case __NR_read:
	case __NR_write:
		return transfer(use, number == __NR_write, args[1], args[2],
				&use->file->offset);
	case __NR_pread64:
	case __NR_pwrite64:
		return transfer(use, number == __NR_pwrite64, args[1], args[2],
				&offset);
	case __NR_readv:
	case __NR_writev:
		return transfer_vector(use, number == __NR_writev, args,
				       UINT64_MAX);
	case __NR_preadv:
	case __NR_preadv2:
		return transfer_vector(use, false, args,
				       wide(args[3], args[4]));
	case __NR_pwritev:
	case __NR_pwritev2:
		return transfer_vector(use, true, args, wide(args[3], args[4]));
	default:
		return FOR_LINUX;
	}
}

static int32_t serve(struct rt_use *use, uint32_t number, const uint32_t *args)
{
	struct rt_thread *thread = use->source.thread;
	struct rt_file *file = use->file;
	uint64_t end;

	switch (number) {
	case __NR_lseek:
		return seek(file, (uint64_t)(int32_t)args[1], args[2], INT32_MAX) ?:
			       (int32_t)file->offset;
	case __NR__llseek:
		return seek(file, wide(args[2], args[1]), args[4], INT64_MAX) ?:
			       rt_put(args[3], file->offset) ? 0 :
							       -EFAULT;
	case __NR_fstat64:
		return rt_give_facts(thread, file->kind->describe(file),
				     args[1]);
	case __NR_fstatat64:
	case __NR_statx:
		return rt_give_facts(thread, file->kind->describe(file),
				     args[number == __NR_statx ? 4 : 2]);
	case __NR_mmap2:
		return map(use, args);
	case __NR_ftruncate:
		return resize(file, (uint64_t)(int32_t)args[1]);
	case __NR_ftruncate64:
		return resize(file, wide(args[2], args[3]));
	case __NR_fallocate:
		end = wide(args[2], args[3]) + wide(args[4], args[5]);
		return args[1] ? -EOPNOTSUPP :
				 resize(file,
					HAL_MAX(end, (uint64_t)size_of(file)));
	case __NR_fcntl:
	case __NR_fcntl64:
		return change_or_lock(file, args);
	case __NR_ioctl:
		return control(use, args);
	case __NR_getdents64:
		return file->kind->list ? file->kind->list(use, args) :
					  -ENOTDIR;
	case __NR_flock:
	case __NR_fsync:
	case __NR_fdatasync:
	case __NR_fchmod:
	case __NR_fchown32:
	case __NR_arm_fadvise64_64:
	case __NR_readahead:
		return 0;
	case __NR_recv:
	case __NR_recvfrom:
	case __NR_recvmsg:
	case __NR_send:
	case __NR_sendto:
	case __NR_sendmsg:
	case __NR_sendmmsg:
		return -ENOTSOCK;
	default:
		return serve_data(use, number, args);
	}
}

/* Which descriptor the call is about. If it has none, any number will do. */
static uint32_t subject_of(uint32_t number, const uint32_t *args)
{
	char first = '\0';

	if (number == __NR_mmap2)
		return args[3] & MAP_ANONYMOUS ? UINT32_MAX : args[4];
	if (number == __NR_statx || number == __NR_fstatat64) {
		rt_get(first, args[1]);
		if (first ||
		    !(args[number == __NR_statx ? 2 : 3] & AT_EMPTY_PATH))
			return UINT32_MAX;
	}
	return args[0];
}

static bool is_presented(uint32_t descriptor)
{
	return rt_descriptor_kind(descriptor) >= RT_FIRST_FILE;
}

/* Linux would move what it has there. Programs then read and write instead. */
static bool splices_ours(uint32_t number, const uint32_t *args)
{
	if (number == __NR_sendfile || number == __NR_sendfile64)
		return is_presented(args[0]) || is_presented(args[1]);
	return (number == __NR_splice || number == __NR_copy_file_range) &&
	       (is_presented(args[0]) || is_presented(args[2]));
}

/* To the app it is not open. A copy could never be closed. */
static bool takes_hidden(uint32_t number, uint32_t descriptor)
{
	const enum rt_descriptor kind = rt_descriptor_kind(descriptor);

	return kind >= RT_HIDDEN && kind < RT_FIRST_FILE &&
	       (number == __NR_close || number == __NR_dup ||
		number == __NR_dup2 || number == __NR_dup3 ||
		number == __NR_fcntl || number == __NR_fcntl64);
}

/*
 * A vforked child has descriptors of its own, of which there is no record. So Linux
 * serves them all, and since any may be a listed file's, none can be read.
 */
static bool is_unsafe_in_child(uint32_t number, uint32_t descriptor)
{
	switch (number) {
	case __NR_read:
	case __NR_pread64:
	case __NR_readv:
	case __NR_preadv:
	case __NR_preadv2:
	case __NR_recv:
	case __NR_recvfrom:
	case __NR_recvmsg:
	case __NR_fstat64:
	case __NR_fstatat64:
	case __NR_statx:
	case __NR_mmap2:
		return descriptor != UINT32_MAX;
	default:
		return false;
	}
}

bool rt_call_by_descriptor(struct rt_thread *thread, const uint32_t *args,
			   int32_t *result)
{
	const uint32_t number = rt_call_number(thread);
	struct rt_use use = { { thread, subject_of(number, args) }, NULL };

	*result = FOR_LINUX;
	if (splices_ours(number, args)) {
		*result = -EINVAL;
	} else if (thread->is_vforked) {
		if (is_unsafe_in_child(number, use.source.descriptor))
			*result = -EBADF;
	} else if (takes_hidden(number, args[0])) {
		*result = -EBADF;
	} else if (is_presented(use.source.descriptor)) {
		rt_lock();
		use.file = rt_file_at(use.source.descriptor);
		if (number == __NR_close) {
			*result = rt_close_locked(thread, args[0]);
			rt_collect_files(thread);
		} else if (use.file && use.file->kind->describe) {
			*result = serve(&use, number, args);
		}
		rt_unlock();
	}
	return *result != FOR_LINUX;
}
