// SPDX-License-Identifier: BSD-2-Clause
/* The names of Linux's system calls that table.c leaves out. */
#include "parts.h"

#define C(name) [__NR_##name] = #name,

/* clang-format off */
static const char *const names[RT_CALLS] = {
	C(_sysctl) C(acct) C(add_key) C(arm_sync_file_range) C(bdflush) C(bpf) C(capget)
	C(capset) C(chown) C(delete_module) C(eventfd) C(fanotify_init) C(fanotify_mark)
	C(fchown) C(finit_module) C(flistxattr) C(fsconfig) C(fsmount) C(fsopen) C(fspick)
	C(fstat) C(futex_waitv) C(futimesat) C(get_mempolicy) C(get_robust_list)
	C(getdents) C(getegid) C(geteuid) C(getgid) C(getgroups) C(getresgid) C(getresuid)
	C(getuid) C(init_module) C(io_cancel) C(io_destroy) C(io_getevents)
	C(io_pgetevents) C(io_pgetevents_time64) C(io_setup) C(io_submit) C(io_uring_enter)
	C(io_uring_register) C(io_uring_setup) C(ioprio_get) C(ioprio_set) C(kcmp)
	C(kexec_file_load) C(kexec_load) C(keyctl) C(landlock_add_rule)
	C(landlock_create_ruleset) C(landlock_restrict_self) C(lchown) C(listxattr)
	C(llistxattr) C(lookup_dcookie) C(lremovexattr) C(lstat) C(mbind) C(membarrier)
	C(migrate_pages) C(mount_setattr) C(move_mount) C(move_pages) C(mq_getsetattr)
	C(mq_notify) C(mq_open) C(mq_timedreceive) C(mq_timedreceive_time64)
	C(mq_timedsend) C(mq_timedsend_time64) C(mq_unlink) C(msgctl) C(msgget) C(msgrcv)
	C(msgsnd) C(name_to_handle_at) C(nfsservctl) C(open_by_handle_at) C(open_tree)
	C(openat2) C(pciconfig_iobase) C(pciconfig_read) C(pciconfig_write)
	C(perf_event_open) C(personality) C(pidfd_getfd) C(pivot_root) C(pkey_alloc)
	C(pkey_free) C(pkey_mprotect) C(process_madvise) C(process_mrelease)
	C(process_vm_readv) C(process_vm_writev) C(ptrace) C(quotactl) C(quotactl_fd)
	C(recvmmsg) C(recvmmsg_time64) C(remap_file_pages) C(request_key) C(sched_getattr)
	C(sched_rr_get_interval) C(sched_rr_get_interval_time64) C(sched_setattr)
	C(seccomp) C(semctl) C(semget) C(semop) C(semtimedop) C(semtimedop_time64)
	C(set_mempolicy) C(set_mempolicy_home_node) C(setdomainname) C(setfsgid)
	C(setfsgid32) C(setfsuid) C(setfsuid32) C(setgid) C(setgroups) C(setns) C(setregid)
	C(setresgid) C(setresuid) C(setreuid) C(setuid) C(shmat) C(shmctl) C(shmdt)
	C(shmget) C(sigaction) C(signalfd) C(sigpending) C(sigprocmask) C(sigsuspend)
	C(stat) C(swapoff) C(swapon) C(sysfs) C(syslog) C(tee) C(uselib) C(userfaultfd)
	C(ustat) C(utimes) C(vhangup) C(vserver)
};
/* clang-format on */

const char *rt_unlisted_name(uint32_t number)
{
	return number < RT_CALLS ? names[number] : NULL;
}
