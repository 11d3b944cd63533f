// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux's calls on ARM, for the app and the kernel. Nothing here is read from
 * the runtime's table. A signature is a result and then the arguments, each a
 * letter and perhaps a size.
 *
 * Results: 0, n any number, d a new descriptor, c a count, q a count or the size
 * that is needed, rN argument N, e always an error, x any 32 bits. A capital Z
 * is 0, from a call that cannot fail.
 *
 * Values: - unused, v any, =N mostly N, ! the row's key, f a descriptor or a
 * timer, k a clock, g a signal, n a count (nN: mostly up to N), l set by the
 * argument before, w a futex, p pages' address, z their size.
 *
 * Pointers, of which capitals are mostly outputs:
 *	i o b	N bytes in, out, or both	y	out, perhaps unwritten
 *	I O	`n` items of N bytes		s S	a string; an array of them
 *	t T	a time of N bytes		u U	two of them
 *	r	a time that comes back		m K	a mask; pselect6()'s pair
 *	a A X	an address; an option		L	its length's address
 *	V W	a vector, written or read	M N R	a message; several; received
 *	P F	pollfds; an fd_set		e E	epoll's event; its events
 *	c C	a file's lock; a query		D	two new descriptors
 *	h j x	sigaction, stack_t, sigevent	B Q	a TEE call; an ifreq
 */
#include <abi/gate.h>
#include <asm-generic/ioctls.h>
#include <linux/fb.h>
#include <linux/fcntl.h>
#include <linux/futex.h>
#include <linux/input.h>
#include <linux/prctl.h>
#include <linux/sockios.h>
#include <linux/tee.h>

#include "harness.h"

struct row {
	uint32_t number, key;
	const char *signature;
};

/* clang-format off */
#define C(name, signature) { __NR_##name, 0, signature }
#define KEYED(name, key, signature) { __NR_##name, key, signature }
#define FCNTL(key, result, rest) KEYED(fcntl64, key, result " f ! " rest)
#define IOCTL(key, rest) KEYED(ioctl, key, "0 f ! " rest)
#define PRCTL(key, result, rest) KEYED(prctl, PR_##key, result " ! " rest)
#define FUTEX(key, result, rest) \
	KEYED(futex, FUTEX_##key, result " w ! " rest), \
	KEYED(futex_time64, FUTEX_##key, result " w ! " rest)
#define TIMED_FUTEX(key, value, rest) \
	KEYED(futex, FUTEX_##key, "0 w ! " value " t8 " rest), \
	KEYED(futex_time64, FUTEX_##key, "0 w ! " value " t16 " rest)

static const struct row descriptors[] = {
	C(open, "d s v v"), C(openat, "d f s v v"), C(close, "0 f"), C(close_range, "0 f f =0"),
	C(dup, "d f"), C(dup2, "r1 f f"), C(dup3, "r1 f f v"), C(pipe, "0 D"), C(pipe2, "0 D v"),
	C(socketpair, "0 v v v D"), C(signalfd4, "d f m =8 v"), FCNTL(F_DUPFD, "d", "v"),
	C(accept, "d f A L"), C(accept4, "d f A L v"), C(read, "c f O1 n"), C(readv, "c f W n4"),
	C(getrandom, "c O1 n =0"),
};

static const struct row transfers[] = {
	C(read, "c f O1 n"), C(write, "c f I1 n"), C(pread64, "c f O1 n - v v"),
	C(pwrite64, "c f I1 n - v v"), C(writev, "c f V n4"), C(preadv, "c f W n4 v v"),
	C(vmsplice, "c f V n4 =0"),
	C(pwritev, "c f V n4 v v"), C(preadv2, "c f W n4 v v v"), C(pwritev2, "c f V n4 v v v"),
	C(send, "c f I1 n v"), C(sendto, "c f I1 n v a l"), C(recv, "c f O1 n v"),
	C(recvfrom, "c f O1 n v A L"), C(sendmsg, "c f M v"), C(sendmmsg, "c f N n3 v"),
	C(recvmsg, "c f R v"), C(getdents64, "c f O1 n"), C(getcwd, "c O1 n"),
	C(getsockopt, "0 f v v X L"), C(getsockname, "0 f A L"), C(connect, "0 f a l"),
	C(sendfile, "c f f b4 n"), C(sendfile64, "c f f b8 n"), C(splice, "c f b8 f b8 n v"),
	C(copy_file_range, "c f b8 f b8 n v"), C(execve, "e s S S"), C(execveat, "e f s S S v"),
};

static const struct row waits[] = {
	C(poll, "n P n4 v"), C(ppoll, "n P n4 r8 m =8"), C(ppoll_time64, "n P n4 r16 m =8"),
	C(_newselect, "n n F F F b8"), C(pselect6, "n n F F F r8 K"),
	C(pselect6_time64, "n n F F F r16 K"), C(epoll_ctl, "0 =3 =1 f e"),
	C(epoll_ctl, "0 =3 =3 f e"), C(epoll_ctl, "0 =3 =2 f -"), C(close, "0 f"),
	C(epoll_wait, "c =3 E n4 v"), C(epoll_pwait, "c =3 E n4 v m =8"),
	C(epoll_pwait2, "c =3 E n4 t16 m =8"),
};

static const struct row mappings[] = {
	C(mmap2, "r0 p z v v f v"), C(mmap2, "r0 p z v v f v"), C(mmap2, "r0 p z v v f v"),
	C(mremap, "r4 p z z v p"), C(mremap, "r4 p z z v p"), C(brk, "n p"), C(munmap, "0 p z"),
	C(mprotect, "0 p z v"), C(madvise, "0 p z v"), C(mincore, "0 p z -"), C(msync, "0 p z v"),
	C(mlock, "0 p z"), C(mlock2, "0 p z v"), C(munlock, "0 p z"),
};

static const struct row signals[] = {
	C(rt_sigaction, "0 g h o20 =8"), C(rt_sigaction, "0 g h o20 =8"),
	C(rt_sigaction, "0 g h o20 =8"), C(rt_sigaction, "0 g h o20 =8"),
	C(rt_sigprocmask, "Z =0 m o8 =8"), C(rt_sigprocmask, "Z =1 m o8 =8"),
	C(rt_sigprocmask, "Z =2 m o8 =8"), C(rt_sigsuspend, "e m =8"), C(sigaltstack, "0 j o12"),
	C(rt_sigtimedwait, "n m o128 t8 =8"), C(rt_sigtimedwait_time64, "n m o128 t16 =8"),
	C(tgkill, "0 v v g"),
};

static const struct row threading[] = {
	C(clone, "n v v w v w"), C(clone, "n v v w v w"), C(clone, "n v v w v w"),
	C(clone, "n v v w v w"), C(clone, "n v v w v w"), C(fork, "n"), C(vfork, "n"),
	C(exit, "- v"), C(set_tid_address, "n w"), C(set_robust_list, "0 v =12"),
};

static const struct row futexes[] = {
	TIMED_FUTEX(WAIT, "v", ""), TIMED_FUTEX(WAIT_BITSET, "v", "- =4294967295"),
	FUTEX(WAKE, "n", "v"), FUTEX(WAKE_BITSET, "n", "v - - v"), FUTEX(REQUEUE, "n", "v v w"),
	FUTEX(CMP_REQUEUE, "n", "v v w v"), FUTEX(WAKE_OP, "n", "v v w v"),
	TIMED_FUTEX(LOCK_PI, "-", ""), FUTEX(TRYLOCK_PI, "n", ""), FUTEX(UNLOCK_PI, "n", ""),
	TIMED_FUTEX(WAIT_REQUEUE_PI, "v", "w"), FUTEX(CMP_REQUEUE_PI, "n", "=1 v w v"),
	TIMED_FUTEX(LOCK_PI2, "-", ""), KEYED(futex, FUTEX_FD, "n w ! v"),
};

static const struct row times[] = {
	C(clock_gettime, "Z k T8"), C(clock_gettime64, "Z k T16"), C(clock_gettime, "Z k T8"),
	C(clock_gettime64, "Z k T16"), C(clock_getres, "0 k T8"), C(clock_getres_time64, "0 k T16"),
	C(nanosleep, "0 t8 y8"), C(clock_nanosleep, "0 k v t8 y8"),
	C(clock_nanosleep_time64, "0 k v t16 y16"), C(timer_create, "0 k x o4"),
	C(timer_delete, "0 f"), C(timer_settime, "0 f =1 u8 U8"),
	C(timer_settime64, "0 f =1 u16 U16"), C(timerfd_create, "d k v"),
	C(timerfd_settime, "0 f =1 u8 U8"), C(timerfd_settime64, "0 f =1 u16 U16"),
};

static const struct row requests[] = {
	KEYED(fcntl, F_DUPFD_CLOEXEC, "d f ! v"), FCNTL(F_DUPFD_CLOEXEC, "d", "v"),
	FCNTL(F_GETFD, "n", ""), FCNTL(F_GETFL, "n", ""), FCNTL(F_GETSIG, "n", ""),
	FCNTL(F_GETLEASE, "n", ""), FCNTL(F_GETPIPE_SZ, "n", ""), FCNTL(F_GET_SEALS, "n", ""),
	FCNTL(F_SETFD, "n", "v"), FCNTL(F_SETFL, "n", "v"), FCNTL(F_SETOWN, "n", "v"),
	FCNTL(F_SETSIG, "n", "v"), FCNTL(F_SETLEASE, "n", "v"), FCNTL(F_NOTIFY, "n", "v"),
	FCNTL(F_SETPIPE_SZ, "n", "v"), FCNTL(F_ADD_SEALS, "n", "v"), FCNTL(F_SETOWN_EX, "0", "i8"),
	FCNTL(F_GETOWN_EX, "0", "o8"), FCNTL(F_GETLK, "0", "C16"), FCNTL(F_SETLK, "0", "c16"),
	FCNTL(F_SETLKW, "0", "c16"), FCNTL(12, "0", "C32"), FCNTL(13, "0", "c32"),
	FCNTL(F_OFD_GETLK, "0", "C32"), FCNTL(F_OFD_SETLKW, "0", "c32"), FCNTL(9999, "e", ""),

	IOCTL(TEE_IOC_VERSION, "o12"), KEYED(ioctl, TEE_IOC_SHM_ALLOC, "d f ! b16"),
	IOCTL(TEE_IOC_INVOKE, "B"), IOCTL(TEE_IOC_OPEN_SESSION, "B"), IOCTL(TEE_IOC_CANCEL, "i8"),
	IOCTL(TEE_IOC_CLOSE_SESSION, "i4"), IOCTL(FBIOGET_VSCREENINFO, "o160"),
	IOCTL(FBIOPUT_VSCREENINFO, "b160"), IOCTL(FBIOGET_FSCREENINFO, "o68"),
	IOCTL(FBIOBLANK, "v"), IOCTL(EVIOCGRAB, "v"), KEYED(ioctl, EVIOCGNAME(40), "n40 f ! o40"),
	IOCTL(FIONREAD, "o4"), IOCTL(FIONBIO, "i4"), IOCTL(FIOCLEX, ""), IOCTL(TCGETS, "o36"),
	IOCTL(TCSETS, "i36"), IOCTL(TIOCNOTTY, ""), IOCTL(TIOCGWINSZ, "o8"),
	IOCTL(TIOCSWINSZ, "i8"), IOCTL(TIOCGPGRP, "o4"), IOCTL(SIOCGIFINDEX, "Q32"),
	IOCTL(SIOCGIFADDR, "Q32"), IOCTL(SIOCGIFCONF, ""),

	PRCTL(SET_NAME, "0", "s"), PRCTL(GET_NAME, "0", "o16"), PRCTL(GET_PDEATHSIG, "0", "o4"),
	PRCTL(GET_DUMPABLE, "n", ""), PRCTL(SET_PDEATHSIG, "n", "v"), PRCTL(SET_MM, "e", ""),
	C(ugetrlimit, "0 =3 o8"), C(setrlimit, "0 =3 i8"), C(prlimit64, "0 =0 =3 i16 o16"),
	C(wait4, "n v y4 v y72"), C(uname, "0 o390"), C(times, "x o16"), C(gettid, "Z"),
	C(exit_group, "- v"), C(sigreturn, "-"), C(rt_sigreturn, "-"), C(ptrace, "e"),
	{ 0xf0002, 0, "0 v v v" }, { 0xf0005, 0, "0 v" }, { 0xf0006, 0, "x" },
	{ RM_GATE_SYSCALL, 0, "e" }, { 9999, 0, "e" },
};

static const struct row others[] = {
	C(creat, "d s v"), C(eventfd2, "d v v"), C(memfd_create, "d s v"), C(inotify_init, "d"),
	C(inotify_init1, "d v"), C(inotify_add_watch, "n f s v"), C(inotify_rm_watch, "0 f v"),
	C(lseek, "x f v v"), C(_llseek, "0 f v v o8 v"), C(flock, "0 f v"), C(sync, "0"),
	C(syncfs, "0 f"), C(fsync, "0 f"), C(fdatasync, "0 f"), C(truncate, "0 s v"),
	C(ftruncate, "0 f v"), C(truncate64, "0 s - v v"), C(ftruncate64, "0 f - v v"),
	C(fallocate, "0 f v v v v v"), C(arm_fadvise64_64, "0 f v v v v v"),
	C(readahead, "0 f - v v v"),

	C(stat64, "0 s o104"), C(lstat64, "0 s o104"), C(fstat64, "0 f o104"),
	C(fstatat64, "0 f s o104 v"), C(statx, "0 f s v v o256"), C(statfs, "0 s o64"),
	C(fstatfs, "0 f o64"), C(statfs64, "0 s =84 o84"), C(fstatfs64, "0 f =84 o84"),
	C(access, "0 s v"), C(faccessat, "0 f s v"), C(faccessat2, "0 f s v v"), C(chdir, "0 s"),
	C(unshare, "0 v"),
	C(fchdir, "0 f"), C(chroot, "0 s"), C(mkdir, "0 s v"), C(mkdirat, "0 f s v"),
	C(mknod, "0 s v v"), C(mknodat, "0 f s v v"), C(rmdir, "0 s"), C(unlink, "0 s"),
	C(unlinkat, "0 f s v"), C(rename, "0 s s"), C(renameat, "0 f s f s"),
	C(renameat2, "0 f s f s v"), C(link, "0 s s"), C(linkat, "0 f s f s v"),
	C(symlink, "0 s s"), C(symlinkat, "0 s f s"), C(readlink, "c s O1 n"),
	C(readlinkat, "c f s O1 n"), C(umask, "n v"), C(chmod, "0 s v"), C(fchmod, "0 f v"),
	C(fchmodat, "0 f s v"), C(chown32, "0 s v v"), C(lchown32, "0 s v v"),
	C(fchown32, "0 f v v"), C(fchownat, "0 f s v v v"), C(utimensat, "0 f s u8 v"),
	C(utimensat_time64, "0 f s u16 v"), C(setxattr, "0 s s I1 n v"),
	C(lsetxattr, "0 s s I1 n v"), C(fsetxattr, "0 f s I1 n v"), C(getxattr, "q s s O1 n"),
	C(lgetxattr, "q s s O1 n"), C(fgetxattr, "q f s O1 n"), C(removexattr, "0 s s"),
	C(fremovexattr, "0 f s"), C(mount, "0 s s s v s"), C(umount2, "0 s v"),

	C(socket, "d v v v"), C(bind, "0 f a l"), C(listen, "0 f v"), C(getpeername, "0 f A L"),
	C(setsockopt, "0 f v v I1 n"), C(shutdown, "0 f v"), C(epoll_create, "d v"),
	C(epoll_create1, "d v"), C(mlockall, "0 v"), C(munlockall, "0"), C(clone3, "e"),
	C(rseq, "e"), C(waitid, "0 v v o128 v o72"), C(getpid, "n"), C(getppid, "n"),
	C(getpgrp, "n"), C(getpgid, "n v"), C(setpgid, "0 v v"), C(getsid, "n v"), C(setsid, "n"),
	C(pidfd_open, "d v v"), C(getrusage, "0 v o72"),

	C(sched_yield, "0"), C(nice, "0 v"), C(getpriority, "n v v"), C(setpriority, "0 v v v"),
	C(sched_setparam, "0 v i4"), C(sched_getparam, "0 v o4"), C(sched_setscheduler, "0 v v i4"),
	C(sched_getscheduler, "n v"), C(sched_get_priority_max, "n v"),
	C(sched_get_priority_min, "n v"), C(sched_setaffinity, "0 v n I1"),
	C(sched_getaffinity, "c v n O1"), C(getcpu, "0 o4 o4"), C(getuid32, "x"),
	C(geteuid32, "x"), C(getgid32, "x"), C(getegid32, "x"), C(getresuid32, "0 o4 o4 o4"),
	C(getresgid32, "0 o4 o4 o4"), C(getgroups32, "q n O4"), C(setuid32, "0 v"),
	C(setgid32, "0 v"), C(setreuid32, "0 v v"), C(setregid32, "0 v v"),
	C(setresuid32, "0 v v v"), C(setresgid32, "0 v v v"), C(setgroups32, "0 n I4"),

	C(rt_sigpending, "0 o8 =8"), C(pause, "0"), C(kill, "0 v g"), C(tkill, "0 v g"),
	C(rt_sigqueueinfo, "0 v g i128"), C(rt_tgsigqueueinfo, "0 v v g i128"),
	C(pidfd_send_signal, "0 f g i128 v"), C(clock_settime, "0 k t8"),
	C(clock_settime64, "0 k t16"), C(gettimeofday, "0 T8 o8"), C(settimeofday, "0 i8 i8"),
	C(adjtimex, "n b128"), C(clock_adjtime, "n k b128"), C(clock_adjtime64, "n k b208"),
	C(setitimer, "0 v i16 o16"), C(getitimer, "0 v o16"), C(timer_getoverrun, "n f"),
	C(timer_gettime, "0 f U8"), C(timer_gettime64, "0 f U16"), C(timerfd_gettime, "0 f U8"),
	C(timerfd_gettime64, "0 f U16"), C(sysinfo, "0 o64"), C(sethostname, "0 I1 n"),
	C(reboot, "0 v v v"),
};

/* The calls that build up a state are in small groups, and so come often. */
#define GROUP(rows) { rows, FUZZ_COUNT(rows) }
static const struct group {
	const struct row *rows;
	size_t count;
} groups[] = {
	GROUP(futexes), GROUP(signals), GROUP(descriptors), GROUP(transfers), GROUP(waits),
	GROUP(mappings), GROUP(threading), GROUP(times), GROUP(requests), GROUP(others),
};
/* clang-format on */

static struct parameter next_parameter(const char **text)
{
	struct parameter found = { '-', 0 };

	if (**text)
		found.kind = *(*text)++;
	while (**text >= '0' && **text <= '9')
		found.size = 10 * found.size + (*(*text)++ - '0');
	while (**text == ' ')
		++*text;
	return found;
}

static struct form parse(const struct row *row)
{
	const char *text = row->signature;
	struct form form = { row->number, row->key,
			     .result = next_parameter(&text) };

	for (unsigned int i = 0; i < 6; i++)
		form.args[i] = next_parameter(&text);
	return form;
}

/* An input keeps mostly to the group of its first call, and makes some threads. */
struct form signature_pick(void)
{
	static const struct group *favourite;
	const struct group *group = &FUZZ_PICK(step, groups);
	const uint8_t choice = fuzz_byte(step);

	if (!favourite)
		favourite = group;
	if (choice < 176)
		group = favourite;
	else if (choice < 208 && thread_is_alone())
		return parse(&threading[0]);
	return parse(&group->rows[fuzz_byte(step) % group->count]);
}

static bool has_key(const struct form *form, const uint32_t *args)
{
	const uint32_t bits = form->args[0].kind == 'w' ? FUTEX_CMD_MASK : ~0;

	for (unsigned int i = 0; i < 6; i++)
		if (form->args[i].kind == '!')
			return (args[i] & bits) == form->key;
	return true;
}

bool signature_find(struct form *form, uint32_t number, const uint32_t *args)
{
	for (size_t i = 0; i < FUZZ_COUNT(groups); i++) {
		for (size_t j = 0; j < groups[i].count; j++) {
			if (groups[i].rows[j].number != number)
				continue;
			*form = parse(&groups[i].rows[j]);
			if (has_key(form, args))
				return true;
		}
	}
	return false;
}
