// SPDX-License-Identifier: BSD-2-Clause
/* Loads a dynamic app's interpreter, which is a listed file, by the app's own calls. */
#include <linux/elf.h>

#include "../thread.h"
#include "parts.h"

#define CANNOT_START (127 << 8) /* as a wait status, and as ld.so has it */
#define COPY (MAP_PRIVATE | MAP_DENYWRITE)

struct loading {
	struct rt_thread *thread;
	uint32_t path, descriptor, base;
};

static uint32_t code_start, code_size;

bool rt_is_loader(const struct rt_thread *thread)
{
	return thread->block->app.pc - code_start < code_size;
}

static void __attribute__((noreturn)) fail(const struct loading *loading)
{
	char path[RT_SHORT_PATH] = { 0 };

	rt_read(path, loading->path, sizeof(path) - 1);
	rt_note(loading->thread, "cannot load the app's interpreter, ", path);
	rt_end_process(loading->thread, CANNOT_START);
}

static uint32_t call(const struct loading *loading, uint32_t number,
		     const uint32_t *args)
{
	struct rt_thread *thread = loading->thread;
	int32_t result;

	thread->bounce_next = thread->bounce + RT_ARGUMENTS;
	thread->block->app.r[7] = number;
	result = rt_view_call(thread, args);
	thread->block->app.r[7] = 0;
	if (result < 0)
		fail(loading);
	return (uint32_t)result;
}

static void map_segment(const struct loading *loading, const Elf32_Phdr *header)
{
	const uint32_t start = loading->base + header->p_vaddr;
	const uint32_t first = start & -RT_PAGE, end = start + header->p_filesz;
	const uint32_t rights = PROT_READ |
				(header->p_flags & PF_W ? PROT_WRITE : 0) |
				(header->p_flags & PF_X ? PROT_EXEC : 0);

	call(loading, __NR_mmap2,
	     RT_ARGS(first, start + header->p_memsz - first,
		     rights & ~PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED));
	call(loading, __NR_mmap2,
	     RT_ARGS(first, end - first, rights, COPY | MAP_FIXED,
		     loading->descriptor, header->p_offset / RT_PAGE));
	if (header->p_memsz > header->p_filesz)
		rt_zero(end, RT_PAGE_UP(end) - end);
	if (header->p_flags & PF_X) {
		code_start = start;
		code_size = header->p_filesz;
	}
}

uint32_t rt_load_interpreter(struct rt_thread *thread, uint32_t path,
			     uint32_t *entry)
{
	struct loading loading = { thread, .path = path };
	Elf32_Phdr headers[16];
	uint32_t page, size = 0;
	Elf32_Ehdr elf;

	loading.descriptor =
		call(&loading, __NR_open, RT_ARGS(path, O_RDONLY | O_CLOEXEC));
	page = call(&loading, __NR_mmap2,
		    RT_ARGS(0, RT_PAGE, PROT_READ, COPY, loading.descriptor));
	if (!rt_get(elf, page) || elf.e_type != ET_DYN ||
	    elf.e_phnum > HAL_COUNT(headers) ||
	    !rt_read(headers, page + elf.e_phoff,
		     elf.e_phnum * sizeof(*headers)))
		fail(&loading);
	call(&loading, __NR_munmap, RT_ARGS(page, RT_PAGE));

	for (uint32_t i = 0; i < elf.e_phnum; i++)
		if (headers[i].p_type == PT_LOAD)
			size = headers[i].p_vaddr + headers[i].p_memsz;
	loading.base =
		call(&loading, __NR_mmap2,
		     RT_ARGS(0, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS));
	for (uint32_t i = 0; i < elf.e_phnum; i++)
		if (headers[i].p_type == PT_LOAD)
			map_segment(&loading, &headers[i]);
	call(&loading, __NR_close, RT_ARGS(loading.descriptor));
	*entry = loading.base + elf.e_entry;
	return loading.base;
}
