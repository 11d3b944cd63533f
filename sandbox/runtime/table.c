// SPDX-License-Identifier: BSD-2-Clause
/* Every system call that a shielded app can make. Any other gets ENOSYS. */
#include "calls.h"
#include "clock.h"

/* The sizes of Linux's structures on ARM. */
#define STAT64 104
#define STATX 256
#define STATFS64 84
#define RUSAGE 72
#define SIGINFO 128
#define SIGSET 8
#define SYSINFO 64
#define UTSNAME 390
#define TIMEX32 128
#define TIMEX64 208

static int32_t succeed(struct rt_thread *thread, const uint32_t *args)
{
	(void)thread;
	(void)args;
	return 0;
}

/* libc tries these and falls back, so they are not worth a note. */
static int32_t decline(struct rt_thread *thread, const uint32_t *args)
{
	(void)thread;
	(void)args;
	return -ENOSYS;
}

/* clang-format off */
/* Linux makes the call; the runtime does; or the runtime does with Linux's help. */
#define PASS(name, result, ...) [__NR_##name] = { NULL, true, { RT_##result, { __VA_ARGS__ } } }
#define OURS(name, handler) [__NR_##name] = { handler, false, { 0 } }
#define BOTH(name, handler, result, ...) \
	[__NR_##name] = { handler, true, { RT_##result, { __VA_ARGS__ } } }
#define V VALUE
#define NONE { RT_END, 0, 0 }
#define BYTES_IN(count) IN_COUNTED(count, 1)
#define BYTES_OUT(count) OUT_COUNTED(count, 1)

const struct rt_listing rt_table[RT_CALLS] = {
	/* Descriptors */
	OURS(open, rt_open),
	BOTH(openat, rt_open, DESCRIPTOR, V, STRING, V, V),
	PASS(creat, DESCRIPTOR, STRING, V),
	OURS(close, rt_close),
	OURS(close_range, rt_close_range),
	BOTH(dup, rt_dup, DESCRIPTOR, V),
	BOTH(dup2, rt_dup_onto, NUMBER, V, V),
	BOTH(dup3, rt_dup_onto, NUMBER, V, V, V),
	OURS(pipe, rt_pair),
	OURS(pipe2, rt_pair),
	BOTH(fcntl, rt_fcntl, DESCRIPTOR, V, V, V),
	BOTH(fcntl64, rt_fcntl, DESCRIPTOR, V, V, V),
	OURS(ioctl, rt_ioctl),
	PASS(eventfd2, DESCRIPTOR, V, V),
	PASS(memfd_create, DESCRIPTOR, STRING, V),
	PASS(inotify_init, DESCRIPTOR, NONE),
	PASS(inotify_init1, DESCRIPTOR, V),
	PASS(inotify_add_watch, NUMBER, V, STRING, V),
	PASS(inotify_rm_watch, ZERO, V, V),

	/* Reading and writing */
	BOTH(read, rt_transfer, COUNT, V, BYTES_OUT(2), V),
	BOTH(write, rt_transfer, COUNT, V, BYTES_IN(2), V),
	BOTH(pread64, rt_transfer, COUNT, V, BYTES_OUT(2), V, GAP, V, V),
	BOTH(pwrite64, rt_transfer, COUNT, V, BYTES_IN(2), V, GAP, V, V),
	BOTH(readv, rt_transfer_vector, NUMBER, V, V, V),
	BOTH(writev, rt_transfer_vector, NUMBER, V, V, V),
	BOTH(preadv, rt_transfer_vector, NUMBER, V, V, V, V, V),
	BOTH(pwritev, rt_transfer_vector, NUMBER, V, V, V, V, V),
	BOTH(preadv2, rt_transfer_vector, NUMBER, V, V, V, V, V, V),
	BOTH(pwritev2, rt_transfer_vector, NUMBER, V, V, V, V, V, V),
	PASS(lseek, NUMBER, V, V, V),
	PASS(_llseek, ZERO, V, V, V, OUT(8), V),
	BOTH(sendfile, rt_splice, NUMBER, V, V, IN_OUT(4), V),
	BOTH(sendfile64, rt_splice, NUMBER, V, V, IN_OUT(8), V),
	BOTH(splice, rt_splice, NUMBER, V, IN_OUT(8), V, IN_OUT(8), V, V),
	BOTH(copy_file_range, rt_splice, NUMBER, V, IN_OUT(8), V, IN_OUT(8), V, V),
	OURS(vmsplice, rt_vmsplice),
	PASS(flock, ZERO, V, V),
	PASS(sync, ZERO, NONE),
	PASS(syncfs, ZERO, V),
	PASS(fsync, ZERO, V),
	PASS(fdatasync, ZERO, V),
	PASS(truncate, ZERO, STRING, V),
	PASS(ftruncate, ZERO, V, V),
	PASS(truncate64, ZERO, STRING, GAP, V, V),
	PASS(ftruncate64, ZERO, V, GAP, V, V),
	PASS(fallocate, ZERO, V, V, V, V, V, V),
	PASS(arm_fadvise64_64, ZERO, V, V, V, V, V, V),
	PASS(readahead, ZERO, V, GAP, V, V, V),

	/* Files and folders */
	PASS(stat64, ZERO, STRING, OUT(STAT64)),
	PASS(lstat64, ZERO, STRING, OUT(STAT64)),
	PASS(fstat64, ZERO, V, OUT(STAT64)),
	PASS(fstatat64, ZERO, V, STRING, OUT(STAT64), V),
	PASS(statx, ZERO, V, STRING, V, V, OUT(STATX)),
	PASS(statfs, ZERO, STRING, OUT(64)),
	PASS(fstatfs, ZERO, V, OUT(64)),
	PASS(statfs64, ZERO, STRING, V, OUT(STATFS64)),
	PASS(fstatfs64, ZERO, V, V, OUT(STATFS64)),
	PASS(access, ZERO, STRING, V),
	PASS(faccessat, ZERO, V, STRING, V),
	PASS(faccessat2, ZERO, V, STRING, V, V),
	BOTH(getdents64, rt_getdents, COUNT, V, BYTES_OUT(2), V),
	BOTH(getcwd, rt_getcwd, COUNT, BYTES_OUT(1), V),
	PASS(chdir, ZERO, STRING),
	PASS(fchdir, ZERO, V),
	PASS(chroot, ZERO, STRING),
	PASS(mkdir, ZERO, STRING, V),
	PASS(mkdirat, ZERO, V, STRING, V),
	PASS(mknod, ZERO, STRING, V, V),
	PASS(mknodat, ZERO, V, STRING, V, V),
	PASS(rmdir, ZERO, STRING),
	PASS(unlink, ZERO, STRING),
	PASS(unlinkat, ZERO, V, STRING, V),
	PASS(rename, ZERO, STRING, STRING),
	PASS(renameat, ZERO, V, STRING, V, STRING),
	PASS(renameat2, ZERO, V, STRING, V, STRING, V),
	PASS(link, ZERO, STRING, STRING),
	PASS(linkat, ZERO, V, STRING, V, STRING, V),
	PASS(symlink, ZERO, STRING, STRING),
	PASS(symlinkat, ZERO, STRING, V, STRING),
	PASS(readlink, COUNT, STRING, BYTES_OUT(2), V),
	PASS(readlinkat, COUNT, V, STRING, BYTES_OUT(3), V),
	PASS(umask, NUMBER, V),
	PASS(chmod, ZERO, STRING, V),
	PASS(fchmod, ZERO, V, V),
	PASS(fchmodat, ZERO, V, STRING, V),
	PASS(chown32, ZERO, STRING, V, V),
	PASS(lchown32, ZERO, STRING, V, V),
	PASS(fchown32, ZERO, V, V, V),
	PASS(fchownat, ZERO, V, STRING, V, V, V),
	PASS(utimensat, ZERO, V, STRING, TIMES_IN(2, RT_TIME32), V),
	PASS(utimensat_time64, ZERO, V, STRING, TIMES_IN(2, RT_TIME64), V),
	PASS(setxattr, ZERO, STRING, STRING, BYTES_IN(3), V, V),
	PASS(lsetxattr, ZERO, STRING, STRING, BYTES_IN(3), V, V),
	PASS(fsetxattr, ZERO, V, STRING, BYTES_IN(3), V, V),
	PASS(getxattr, COUNT_OR_NEED, STRING, STRING, BYTES_OUT(3), V),
	PASS(lgetxattr, COUNT_OR_NEED, STRING, STRING, BYTES_OUT(3), V),
	PASS(fgetxattr, COUNT_OR_NEED, V, STRING, BYTES_OUT(3), V),
	PASS(removexattr, ZERO, STRING, STRING),
	PASS(fremovexattr, ZERO, V, STRING),
	PASS(unshare, ZERO, V),
	PASS(mount, ZERO, STRING, STRING, STRING, V, STRING),
	PASS(umount2, ZERO, STRING, V),

	/* Sockets */
	PASS(socket, DESCRIPTOR, V, V, V),
	OURS(socketpair, rt_pair),
	PASS(bind, ZERO, V, ADDRESS_IN(2), V),
	PASS(connect, ZERO, V, ADDRESS_IN(2), V),
	PASS(listen, ZERO, V, V),
	PASS(accept, DESCRIPTOR, V, SIZED_OUT),
	PASS(accept4, DESCRIPTOR, V, SIZED_OUT, V),
	PASS(getsockname, ZERO, V, SIZED_OUT),
	PASS(getpeername, ZERO, V, SIZED_OUT),
	PASS(setsockopt, ZERO, V, V, V, BYTES_IN(4), V),
	PASS(getsockopt, ZERO, V, V, V, SIZED_OUT),
	PASS(shutdown, ZERO, V, V),
	BOTH(send, rt_transfer, COUNT, V, BYTES_IN(2), V, V),
	BOTH(sendto, rt_transfer, COUNT, V, BYTES_IN(2), V, V, ADDRESS_IN(5), V),
	BOTH(recv, rt_transfer, COUNT, V, BYTES_OUT(2), V, V),
	BOTH(recvfrom, rt_transfer, COUNT, V, BYTES_OUT(2), V, V, SIZED_OUT),
	OURS(sendmsg, rt_sendmsg),
	OURS(sendmmsg, rt_sendmmsg),
	OURS(recvmsg, rt_recvmsg),

	/* Waiting for descriptors */
	OURS(poll, rt_poll),
	OURS(ppoll, rt_poll),
	OURS(ppoll_time64, rt_poll),
	BOTH(_newselect, rt_select, NUMBER, V, V, V, V, IN_OUT(8)),
	OURS(pselect6, rt_select),
	OURS(pselect6_time64, rt_select),
	PASS(epoll_create, DESCRIPTOR, V),
	PASS(epoll_create1, DESCRIPTOR, V),
	OURS(epoll_ctl, rt_epoll_ctl),
	BOTH(epoll_wait, rt_epoll_wait, NUMBER, V, V, V, V),
	BOTH(epoll_pwait, rt_epoll_wait, NUMBER, V, V, V, V, V, V),
	BOTH(epoll_pwait2, rt_epoll_wait, NUMBER, V, V, V, TIMES_IN(1, RT_TIME64), V, V),

	/* Memory */
	OURS(brk, rt_brk),
	OURS(mmap2, rt_mmap),
	OURS(munmap, rt_munmap),
	OURS(mremap, rt_mremap),
	OURS(mprotect, rt_mprotect),
	OURS(madvise, rt_madvise),
	OURS(mincore, rt_mincore),
	OURS(msync, rt_mlock),
	OURS(mlock, rt_mlock),
	OURS(mlock2, rt_mlock),
	OURS(munlock, rt_mlock),
	OURS(mlockall, succeed),
	OURS(munlockall, succeed),

	/* Threads and processes */
	OURS(clone, rt_clone),
	OURS(fork, rt_clone),
	OURS(vfork, rt_clone),
	OURS(clone3, decline),
	OURS(rseq, decline),
	BOTH(execve, rt_exec, ZERO, STRING, STRINGS, STRINGS),
	BOTH(execveat, rt_exec, ZERO, V, STRING, STRINGS, STRINGS, V),
	OURS(exit, rt_exit),
	OURS(exit_group, rt_exit_group),
	BOTH(wait4, rt_wait4, NUMBER, V, V, V, OUT(RUSAGE)),
	PASS(waitid, ZERO, V, V, OUT(SIGINFO), V, OUT(RUSAGE)),
	OURS(gettid, rt_gettid),
	OURS(set_tid_address, rt_set_tid_address),
	OURS(set_robust_list, rt_set_robust_list),
	OURS(futex, rt_futex),
	OURS(futex_time64, rt_futex),
	OURS(prctl, rt_prctl),
	PASS(getpid, NUMBER, NONE),
	PASS(getppid, NUMBER, NONE),
	PASS(getpgrp, NUMBER, NONE),
	PASS(getpgid, NUMBER, V),
	PASS(setpgid, ZERO, V, V),
	PASS(getsid, NUMBER, V),
	PASS(setsid, NUMBER, NONE),
	PASS(pidfd_open, DESCRIPTOR, V, V),
	BOTH(ugetrlimit, rt_rlimit, ZERO, V, OUT(8)),
	BOTH(setrlimit, rt_rlimit, ZERO, V, IN(8)),
	BOTH(prlimit64, rt_rlimit, ZERO, V, V, IN(16), OUT(16)),
	PASS(getrusage, ZERO, V, OUT(RUSAGE)),
	PASS(times, NUMBER, OUT(16)),

	/* Scheduling */
	PASS(sched_yield, ZERO, NONE),
	PASS(nice, ZERO, V),
	PASS(getpriority, NUMBER, V, V),
	PASS(setpriority, ZERO, V, V, V),
	PASS(sched_setparam, ZERO, V, IN(4)),
	PASS(sched_getparam, ZERO, V, OUT(4)),
	PASS(sched_setscheduler, ZERO, V, V, IN(4)),
	PASS(sched_getscheduler, NUMBER, V),
	PASS(sched_get_priority_max, NUMBER, V),
	PASS(sched_get_priority_min, NUMBER, V),
	PASS(sched_setaffinity, ZERO, V, V, BYTES_IN(1)),
	PASS(sched_getaffinity, COUNT, V, V, BYTES_OUT(1)),
	PASS(getcpu, ZERO, OUT(4), OUT(4)),

	/* Users */
	PASS(getuid32, NUMBER, NONE),
	PASS(geteuid32, NUMBER, NONE),
	PASS(getgid32, NUMBER, NONE),
	PASS(getegid32, NUMBER, NONE),
	PASS(getresuid32, ZERO, OUT(4), OUT(4), OUT(4)),
	PASS(getresgid32, ZERO, OUT(4), OUT(4), OUT(4)),
	PASS(getgroups32, COUNT_OR_NEED, V, OUT_COUNTED(0, 4)),
	PASS(setuid32, ZERO, V),
	PASS(setgid32, ZERO, V),
	PASS(setreuid32, ZERO, V, V),
	PASS(setregid32, ZERO, V, V),
	PASS(setresuid32, ZERO, V, V, V),
	PASS(setresgid32, ZERO, V, V, V),
	PASS(setgroups32, ZERO, V, IN_COUNTED(0, 4)),

	/* Signals */
	OURS(rt_sigaction, rt_sigaction),
	OURS(rt_sigprocmask, rt_sigprocmask),
	OURS(rt_sigsuspend, rt_sigsuspend),
	OURS(sigaltstack, rt_sigaltstack),
	OURS(sigreturn, rt_sigreturn),
	OURS(rt_sigreturn, rt_sigreturn),
	PASS(rt_sigpending, ZERO, OUT(SIGSET), V),
	BOTH(rt_sigtimedwait, rt_sigtimedwait, NUMBER, IN(SIGSET), V, TIMES_IN(1, RT_TIME32), V),
	BOTH(rt_sigtimedwait_time64, rt_sigtimedwait, NUMBER,
	     IN(SIGSET), V, TIMES_IN(1, RT_TIME64), V),
	BOTH(signalfd4, rt_signalfd, NUMBER, V, IN(SIGSET), V, V),
	PASS(pause, ZERO, NONE),
	PASS(kill, ZERO, V, V),
	PASS(tkill, ZERO, V, V),
	BOTH(tgkill, rt_tgkill, ZERO, V, V, V),
	PASS(rt_sigqueueinfo, ZERO, V, V, IN(SIGINFO)),
	PASS(rt_tgsigqueueinfo, ZERO, V, V, V, IN(SIGINFO)),
	PASS(pidfd_send_signal, ZERO, V, V, IN(SIGINFO), V),

	/* Time */
	BOTH(clock_gettime, rt_clock_gettime, ZERO, V, TIMES_OUT(1, RT_TIME32)),
	BOTH(clock_gettime64, rt_clock_gettime, ZERO, V, TIMES_OUT(1, RT_TIME64)),
	BOTH(clock_getres, rt_clock_getres, ZERO, V, TIMES_OUT(1, RT_TIME32)),
	BOTH(clock_getres_time64, rt_clock_getres, ZERO, V, TIMES_OUT(1, RT_TIME64)),
	PASS(clock_settime, ZERO, V, TIMES_IN(1, RT_TIME32)),
	PASS(clock_settime64, ZERO, V, TIMES_IN(1, RT_TIME64)),
	PASS(gettimeofday, ZERO, TIMES_OUT(1, RT_TIME32), OUT(8)),
	PASS(settimeofday, ZERO, IN(8), IN(8)),
	PASS(adjtimex, NUMBER, IN_OUT(TIMEX32)),
	PASS(clock_adjtime, NUMBER, V, IN_OUT(TIMEX32)),
	PASS(clock_adjtime64, NUMBER, V, IN_OUT(TIMEX64)),
	OURS(nanosleep, rt_nanosleep),
	OURS(clock_nanosleep, rt_clock_nanosleep),
	OURS(clock_nanosleep_time64, rt_clock_nanosleep),
	PASS(setitimer, ZERO, V, IN(16), OUT(16)),
	PASS(getitimer, ZERO, V, OUT(16)),
	OURS(timer_create, rt_timer_create),
	BOTH(timer_delete, rt_timer_delete, ZERO, V),
	PASS(timer_getoverrun, NUMBER, V),
	BOTH(timer_settime, rt_timer_settime, ZERO,
	     V, V, TIMES_IN(2, RT_TIME32), TIMES_OUT(2, RT_TIME32)),
	BOTH(timer_settime64, rt_timer_settime, ZERO,
	     V, V, TIMES_IN(2, RT_TIME64), TIMES_OUT(2, RT_TIME64)),
	PASS(timer_gettime, ZERO, V, TIMES_OUT(2, RT_TIME32)),
	PASS(timer_gettime64, ZERO, V, TIMES_OUT(2, RT_TIME64)),
	BOTH(timerfd_create, rt_timerfd_create, DESCRIPTOR, V, V),
	BOTH(timerfd_settime, rt_timer_settime, ZERO,
	     V, V, TIMES_IN(2, RT_TIME32), TIMES_OUT(2, RT_TIME32)),
	BOTH(timerfd_settime64, rt_timer_settime, ZERO,
	     V, V, TIMES_IN(2, RT_TIME64), TIMES_OUT(2, RT_TIME64)),
	PASS(timerfd_gettime, ZERO, V, TIMES_OUT(2, RT_TIME32)),
	PASS(timerfd_gettime64, ZERO, V, TIMES_OUT(2, RT_TIME64)),

	/* The system */
	BOTH(getrandom, rt_getrandom, COUNT, BYTES_OUT(1), V, V),
	BOTH(uname, rt_uname, ZERO, OUT(UTSNAME)),
	PASS(sysinfo, ZERO, OUT(SYSINFO)),
	PASS(sethostname, ZERO, BYTES_IN(1), V),
	PASS(reboot, ZERO, V, V, V),
};
/* clang-format on */
