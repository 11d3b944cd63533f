/* SPDX-License-Identifier: BSD-2-Clause */
/* How each system call crosses to Linux and back. table.c lists them. */
#ifndef RT_CALLS_H
#define RT_CALLS_H

#include "runtime.h"

/* A null pointer stays null. Nothing is copied back if the call fails. */
enum rt_kind {
	/* This and the rest are not arguments, and Linux gets zeros. */
	RT_END,
	RT_VALUE,
	/* The register before an aligned pair. Linux gets zero. */
	RT_GAP,
	RT_STRING,
	/* A null-terminated array of strings. */
	RT_STRINGS,
	/* `size` bytes. */
	RT_IN,
	RT_OUT,
	RT_IN_OUT,
	/*
	 * As many items of `size` bytes as argument `count` says. The result is
	 * how many came back. One in shared memory is not copied.
	 */
	RT_IN_COUNTED,
	RT_OUT_COUNTED,
	/* `count` times of `size` bytes, in seconds and then nanoseconds. */
	RT_TIMES_IN,
	RT_TIMES_OUT,
	/* A socket's address, as long as argument `count` says. */
	RT_ADDRESS_IN,
	/* As long as the word says to which the next argument, RT_LENGTH, points. */
	RT_SIZED_OUT,
	RT_LENGTH,
};

/* What a call may return, beside an error. */
enum rt_result {
	RT_ZERO,
	RT_NUMBER,
	RT_DESCRIPTOR,
	/* No more than the counted argument's count. */
	RT_COUNT,
	/* The same, unless that is 0, which asks what it would take. */
	RT_COUNT_OR_NEED,
};

struct rt_shape {
	uint8_t result;
	struct rt_argument {
		uint8_t kind, count;
		uint16_t size;
	} args[6];
};

/* A call with neither is not listed. A handler may use the shape. */
struct rt_listing {
	rt_handler *handler;
	bool has_shape;
	struct rt_shape shape;
};

#define RT_CALLS 451
extern const struct rt_listing rt_table[RT_CALLS];

/* marshal.c: copies out, calls, checks the result, and copies back. */
int32_t rt_forward(struct rt_thread *thread, uint32_t number,
		   const struct rt_shape *shape, const uint32_t *args);
rt_handler rt_forward_as_listed;
/* These two are for a message header, too. */
int32_t rt_send_address(struct rt_thread *thread, uint32_t from, uint32_t size,
			uint32_t *sent);
#define RT_LONGEST_ADDRESS 128U

/* Shorthand for a shape's arguments. */
/* clang-format off */
#define VALUE { RT_VALUE, 0, 0 }
#define GAP { RT_GAP, 0, 0 }
#define STRING { RT_STRING, 0, 0 }
#define STRINGS { RT_STRINGS, 0, 0 }
#define IN(size) { RT_IN, 0, size }
#define OUT(size) { RT_OUT, 0, size }
#define IN_OUT(size) { RT_IN_OUT, 0, size }
#define IN_COUNTED(count, size) { RT_IN_COUNTED, count, size }
#define OUT_COUNTED(count, size) { RT_OUT_COUNTED, count, size }
#define TIMES_IN(count, size) { RT_TIMES_IN, count, size }
#define TIMES_OUT(count, size) { RT_TIMES_OUT, count, size }
#define ADDRESS_IN(count) { RT_ADDRESS_IN, count, 0 }
#define SIZED_OUT { RT_SIZED_OUT, 0, 0 }, { RT_LENGTH, 0, 0 }
#define SHAPE(result, ...) (&(const struct rt_shape){ RT_##result, { __VA_ARGS__ } })
/* clang-format on */

/* The handlers, by file. */
rt_handler rt_getrandom;
/* descriptors.c */
rt_handler rt_open, rt_close, rt_close_range, rt_dup, rt_dup_onto, rt_pair,
	rt_fcntl, rt_signalfd;
/* transfer.c */
rt_handler rt_transfer, rt_transfer_vector, rt_sendmsg, rt_recvmsg, rt_sendmmsg,
	rt_splice, rt_vmsplice;
/* text.c */
rt_handler rt_getcwd, rt_uname, rt_getdents, rt_prctl;
/* ioctl.c */
rt_handler rt_ioctl;
/* poll.c, epoll.c */
rt_handler rt_poll, rt_select, rt_epoll_ctl, rt_epoll_wait;
/* memory.c, remap.c */
rt_handler rt_brk, rt_mmap, rt_munmap, rt_mprotect, rt_madvise, rt_mlock,
	rt_mincore, rt_mremap, rt_rlimit;
/* clock.c, timers.c */
rt_handler rt_clock_gettime, rt_clock_getres, rt_nanosleep, rt_clock_nanosleep,
	rt_timer_create, rt_timer_delete, rt_timer_settime, rt_timerfd_create;
/* signal.c, frame.c */
rt_handler rt_sigaction, rt_sigprocmask, rt_sigsuspend, rt_sigtimedwait,
	rt_tgkill, rt_sigaltstack, rt_sigreturn;
/* futex.c */
rt_handler rt_futex, rt_set_robust_list;
/* thread.c */
rt_handler rt_clone, rt_exit, rt_exit_group, rt_gettid, rt_set_tid_address,
	rt_wait4, rt_exec;

#endif
