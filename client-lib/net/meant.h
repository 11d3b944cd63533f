/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The shield refuses the writes of an app that may read. A handshake, a receipt,
 * sealed frames and what a module saves hold nothing that it has read in the plain, so
 * the library lets them out.
 */
#ifndef RUSHMORE__NET_MEANT_H
#define RUSHMORE__NET_MEANT_H

#include <abi/shield.h>
#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

/* For this thread. Any other process gets ENOSYS. */
static inline void rushmore__mean_writes(bool are_meant)
{
	const int saved_errno = errno;

	syscall(RM_SHIELD_MEANT, are_meant);
	errno = saved_errno;
}

#endif
