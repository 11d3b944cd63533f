// SPDX-License-Identifier: BSD-2-Clause
/* What stat() and its kin say of a file, in Linux's layouts for ARM. */
#include "parts.h"

/* No file of Linux's is on this one, so none can pass for one of ours. */
#define OUR_MAJOR 0xfff
#define SECTOR 512U

struct stat64 {
	uint64_t device;
	uint32_t zero, short_inode, mode, links, user, group;
	uint64_t special, zero_too;
	uint64_t size;
	uint32_t block_size, padding;
	uint64_t blocks;
	uint32_t times[3][2];
	uint64_t inode;
};

_Static_assert(sizeof(struct stat64) == 104, "as on ARM");

static int32_t give_statx(struct rt_facts facts, uint32_t to)
{
	const struct statx_timestamp time = { .tv_sec = facts.changed };
	const struct statx answer = {
		.stx_mask = STATX_BASIC_STATS,
		.stx_blksize = RT_BLOCK,
		.stx_nlink = 1,
		.stx_mode = (uint16_t)facts.mode,
		.stx_ino = facts.inode,
		.stx_size = facts.size,
		.stx_blocks = facts.size / SECTOR + 1,
		.stx_atime = time,
		.stx_ctime = time,
		.stx_mtime = time,
		.stx_rdev_major = facts.device >> 8,
		.stx_rdev_minor = facts.device & 0xff,
		.stx_dev_major = OUR_MAJOR,
	};

	return rt_put(to, answer) ? 0 : -EFAULT;
}

int32_t rt_give_facts(struct rt_thread *thread, struct rt_facts facts,
		      uint32_t to)
{
	const uint32_t time = (uint32_t)facts.changed;
	const struct stat64 answer = {
		.device = OUR_MAJOR << 8,
		.short_inode = facts.inode,
		.mode = facts.mode,
		.links = 1,
		.special = facts.device,
		.size = facts.size,
		.block_size = RT_BLOCK,
		.blocks = facts.size / SECTOR + 1,
		.times = { { time }, { time }, { time } },
		.inode = facts.inode,
	};

	if (rt_call_number(thread) == __NR_statx)
		return give_statx(facts, to);
	return rt_put(to, answer) ? 0 : -EFAULT;
}

int32_t rt_linux_facts(struct rt_thread *thread, uint32_t descriptor,
		       uint32_t path, uint32_t flags, struct rt_facts *facts)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	struct stat64 answer;
	const int32_t error = rt_zero_or_error(
		__NR_fstatat64,
		path ? rt_host(fstatat64, descriptor, path, theirs, flags) :
		       rt_host(fstat64, descriptor, theirs));

	if (error)
		return error;
	if (!rt_get(answer, theirs))
		rt_lied(__NR_fstatat64);
	*facts = (struct rt_facts){
		.mode = answer.mode,
		.size = (uint32_t)HAL_MIN(answer.size, (uint64_t)UINT32_MAX),
		.inode = answer.short_inode,
		.changed = answer.times[1][0],
	};
	return 0;
}
