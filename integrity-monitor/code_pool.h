/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef IM_CODE_POOL_H
#define IM_CODE_POOL_H

#include <integrity/code.h>

/*
 * Finds or makes a scanned copy of the page at `source`. It is kept only while
 * the lock is held, or something maps it.
 * RM_DENIED, RM_FULL, RM_FORBIDDEN_CODE.
 */
uint32_t im_code_share(uint32_t source, bool unchanged, im_copy_t *copy);

/* Before any core runs a copy that is new. */
void im_code_sync_icache(void);

/* The tables report every descriptor that they gain and lose. */
void im_code_mapped(uint32_t descriptor);
void im_code_unmapped(uint32_t descriptor);

#endif
