/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading hostile memory, and wiping secrets. For yielding calls only. */
#ifndef TRUST_MEMORY_H
#define TRUST_MEMORY_H

#include <stddef.h>

/* Reads each byte once, however the compiler might like to. */
void tr_copy(void *to, const void *from, size_t size);
void tr_wipe(void *secret, size_t size);
/* Wipes what the functions that the caller has called left on the stack. */
void tr_wipe_stack(void);

#endif
