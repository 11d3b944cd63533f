/* SPDX-License-Identifier: BSD-2-Clause */
/* The pools, as a yielding call may use them. */
#ifndef INTEGRITY_CODE_H
#define INTEGRITY_CODE_H

#include <hal/memory.h>
#include <stdbool.h>
#include <stdint.h>

#define IM_KEY_PAGES 16
#define IM_KEY_PAGE(n) (RM_KEY_POOL_BASE + (n)*HAL_PAGE_SIZE)

#define IM_COPIES (RM_CODE_POOL_SIZE / HAL_PAGE_SIZE)
/* Copy 0 is never used, so that 0 can mean none. */
typedef uint16_t im_copy_t;

#define IM_MAX_REGIONS 6

/* Pinned copies, and the addresses at which a locked space maps them. */
struct im_image {
	unsigned int region_count;
	struct im_region {
		uint32_t start, pages;
		bool executable;
		const im_copy_t *copies;
	} regions[IM_MAX_REGIONS];
};

struct im_usage {
	uint32_t tables;
	uint32_t copies_mapped, copies_pinned, copies_made;
};

/* With the lock held. */
extern struct im_usage im_usage;

/* Takes a page of the pool, or 0 if every one is in use. Lock held. */
im_copy_t im_code_pin(void);
/* The page is reused once nothing maps it. Lock held. */
void im_code_unpin(im_copy_t copy);

/* These need no lock on a pinned copy. Both fail unless `source` is Linux's RAM. */
const uint32_t *im_open_source(uint32_t source);
bool im_code_fill(im_copy_t copy, uint32_t source);
/* False if `theirs` is NULL. */
bool im_pages_equal(const uint32_t *ours, const uint32_t *theirs);

static inline uint32_t im_code_frame(im_copy_t copy)
{
	return RM_CODE_POOL_BASE + copy * HAL_PAGE_SIZE;
}

static inline const uint32_t *im_code_bytes(im_copy_t copy)
{
	return hal_pool(im_code_frame(copy));
}

#endif
