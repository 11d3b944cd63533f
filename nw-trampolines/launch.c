// SPDX-License-Identifier: GPL-2.0
/* Shows the secure world a new program's manifest, and where its pages are. */
#include <abi/manifest.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/tee_drv.h>
#include <rushmore/status.h>

#include "guard.h"

static bool read_at(struct file *file, void *buffer, size_t size, loff_t offset)
{
	return offset >= 0 && kernel_read(file, buffer, size, &offset) == size;
}

/* Linux has loaded all but the file list, which ends where the manifest starts. */
struct program {
	struct file *file;
	unsigned long bias;
	loff_t manifest_at;
};

/* Fills `frames` with the addresses of pages that it holds; returns how many. */
static u32 get_run(unsigned long address, u32 *frames, u32 pages)
{
	struct page *page;
	u32 n = 0;

	for (; n < pages; n++, address += PAGE_SIZE) {
		if (get_user_pages_unlocked(address, 1, &page, 0) != 1)
			break;
		frames[n] = page_to_phys(page);
	}
	return n;
}

static u32 get_file_list(const struct program *program, u32 *frames, u32 pages)
{
	const unsigned long size = pages * PAGE_SIZE;
	unsigned long address =
		vm_mmap(program->file, 0, size, PROT_READ, MAP_PRIVATE,
			program->manifest_at - size);

	if (IS_ERR_VALUE(address))
		return 0;
	pages = get_run(address, frames, pages);
	vm_munmap(address, size);
	return pages;
}

static u32 get_frames(const struct rm_manifest *manifest,
		      const struct program *program, u32 *frames, u32 limit)
{
	u32 count = 0;

	for (int i = 0; i < RM_MANIFEST_MAX_SEGMENTS; i++) {
		const struct rm_manifest_segment *segment =
			&manifest->segments[i];
		const u32 pages = min(segment->pages, limit - count);
		const u32 got =
			segment->kind == RM_SEGMENT_FILES ?
				get_file_list(program, frames + count, pages) :
				get_run(program->bias + segment->address,
					frames + count, pages);

		count += got;
		if (got < pages)
			break;
	}
	return count;
}

static u32 measure(struct tee_shm *shm, size_t size, u32 pages,
		   const struct program *program, u32 *result)
{
	const struct rm_manifest *manifest = tee_shm_get_va(shm, 0);
	u32 *frames = tee_shm_get_va(shm, size);
	u32 held, status;

	/* The secure world judges the manifest first, and a missing page next. */
	memset(frames, 0, pages * sizeof(*frames));
	held = get_frames(manifest, program, frames, pages);
	status = guard_tee_launch(shm, size, pages * sizeof(*frames),
				  program->bias, result);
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
	struct program program = { file, load_bias };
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
	program.manifest_at = end - footer.size;
	if (read_at(file, tee_shm_get_va(shm, 0), footer.size,
		    program.manifest_at))
		status = measure(shm, footer.size, pages, &program, result);
	tee_shm_free(shm);
	return status;
}
