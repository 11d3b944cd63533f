// SPDX-License-Identifier: GPL-2.0
/* Shows the secure world a new program's manifest, and where its pages are. */
#include <abi/manifest.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/tee_drv.h>
#include <rushmore/status.h>

#include "guard.h"

static bool read_at(struct file *file, void *buffer, size_t size, loff_t offset)
{
	return offset >= 0 && kernel_read(file, buffer, size, &offset) == size;
}

/* Fills `frames` with the addresses of pages that it holds; returns how many. */
static u32 get_frames(const struct rm_manifest *manifest, unsigned long bias,
		      u32 *frames, u32 limit)
{
	u32 count = 0;

	for (int i = 0; i < RM_MANIFEST_MAX_SEGMENTS; i++) {
		const struct rm_manifest_segment *segment =
			&manifest->segments[i];

		for (u32 n = 0; n < segment->pages && count < limit; n++) {
			unsigned long address =
				bias + segment->address + n * PAGE_SIZE;
			struct page *page;

			if (get_user_pages_unlocked(address, 1, &page, 0) != 1)
				return count;
			frames[count++] = page_to_phys(page);
		}
	}
	return count;
}

static u32 measure(struct tee_shm *shm, size_t size, u32 pages,
		   unsigned long bias, u32 *result)
{
	const struct rm_manifest *manifest = tee_shm_get_va(shm, 0);
	u32 *frames = tee_shm_get_va(shm, size);
	u32 held, status;

	/* The secure world judges the manifest first, and a missing page next. */
	memset(frames, 0, pages * sizeof(*frames));
	held = get_frames(manifest, bias, frames, pages);
	status = guard_tee_launch(shm, size, pages * sizeof(*frames), bias,
				  result);
	while (held--)
		put_page(pfn_to_page(PHYS_PFN(frames[held])));
	return status;
}

/* `result` is the session, or else the address of the page at fault. */
u32 guard_launch(struct file *file, unsigned long load_bias, u32 *result)
{
	struct rm_manifest_footer footer;
	loff_t end = i_size_read(file_inode(file)) - (loff_t)sizeof(footer);
	u32 pages, status = RUSHMORE_E_BAD_MANIFEST;
	struct tee_shm *shm;

	if (!read_at(file, &footer, sizeof(footer), end) ||
	    footer.magic != RM_MANIFEST_FOOTER_MAGIC)
		return RUSHMORE_E_UNSIGNED;

	pages = RM_MANIFEST_PAGES(footer.size);
	if (!pages || pages > RM_MANIFEST_MAX_HASHES ||
	    footer.size != RM_MANIFEST_SIZE(pages))
		return RUSHMORE_E_BAD_MANIFEST;

	shm = guard_tee_alloc(footer.size + pages * sizeof(u32));
	if (IS_ERR(shm))
		return RUSHMORE_E_NO_SHARED_MEMORY;
	if (read_at(file, tee_shm_get_va(shm, 0), footer.size,
		    end - footer.size))
		status = measure(shm, footer.size, pages, load_bias, result);
	tee_shm_free(shm);
	return status;
}
