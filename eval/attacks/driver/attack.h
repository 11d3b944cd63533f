/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note OR BSD-2-Clause */
/*
 * /dev/attack gives root what a hijacked kernel has. Each ioctl runs in kernel
 * mode, on the core that the caller is on, and takes a struct attack_args.
 * While it is open, Linux counts asynchronous aborts and carries on.
 */
#ifndef ATTACK_H
#define ATTACK_H

#include <linux/ioctl.h>
#include <linux/types.h>

struct attack_args {
	__u32 r[8];
	__u32 space;
};

#define ATTACK_IOCTL(number) _IOWR('R', number, struct attack_args)

/* r0 = the word at kernel address r0. EFAULT if the load aborts. */
#define ATTACK_READ ATTACK_IOCTL(0)
/* Stores r1 at kernel address r0. EFAULT if the MMU stops the store. */
#define ATTACK_WRITE ATTACK_IOCTL(1)
/* r0 = the result of calling address r0 with r1 to r4. An abort kills. */
#define ATTACK_CALL ATTACK_IOCTL(2)
/* An SMC with r0 to r7, which returns r0 to r3. */
#define ATTACK_SMC ATTACK_IOCTL(3)
/*
 * Enters physical page r0 in Linux's tables, with the Linux PTE bits r1.
 * r0 = its kernel address.
 */
#define ATTACK_MAP ATTACK_IOCTL(4)
/*
 * For user address r1 of process r0: r0 = its physical address, r1 = the
 * process's space, r2 = its session.
 */
#define ATTACK_FIND_PAGE ATTACK_IOCTL(5)
/*
 * For thread r0, the kernel addresses of: r0 = its saved registers, r1 = the
 * monitor's handle for it, r2 = its flags, r3 = its TLS pointer.
 */
#define ATTACK_FIND_THREAD ATTACK_IOCTL(6)
/* As ATTACK_SMC, with `space` current for that call alone. */
#define ATTACK_SMC_IN_SPACE ATTACK_IOCTL(7)
/* Cleans and invalidates the page of RAM at physical address r0, for DMA. */
#define ATTACK_FLUSH ATTACK_IOCTL(8)
/*
 * r0 = the CP15 register whose opc1, CRn, CRm and opc2 are r0 to r3. EILSEQ if
 * reading it is undefined.
 */
#define ATTACK_READ_CP15 ATTACK_IOCTL(9)

#endif
