// SPDX-License-Identifier: BSD-2-Clause
/* Lays out a new process from its own measured pages, and starts it. */
#include <linux/elf.h>
#include <linux/mman.h>

#include "access.h"
#include "clock.h"
#include "descriptors.h"
#include "regions.h"
#include "signal.h"
#include "thread.h"
#include "view/view.h"

/* The stack, the mappings and the heap each move by up to this many pages. */
#define RANDOM_PAGES 2048
/* Nothing is mapped just below the stack, so that even a large frame faults. */
#define STACK_GAP (1U << 20)

_Static_assert(RM_SHIELD_RETURN == 0 && RM_SHIELD_EXIT == 16 &&
		       sizeof(struct rm_shield_thread) == 424 &&
		       offsetof(struct rm_shield_thread, fault.pc) ==
			       424 - 268 &&
		       RM_SHIELD_BLOCK_SIZE == 1 << 15 &&
		       RM_SHIELD_THREADS == 1 << 7,
	       "entry.S counts on these");

#ifdef CFG_RM_MUTANT
bool hal_defences_off[RM_DEFENCES];
#endif

static uint32_t random_gap(void)
{
	uint16_t pages;

	rt_random_locked(&pages, sizeof(pages));
	return pages % RANDOM_PAGES * RT_PAGE;
}

/* The monitor has mapped what is in the file. The rest is zeros. */
static uint32_t map_segment(const Elf32_Phdr *header)
{
	const uint32_t start = header->p_vaddr + rt_load_bias;
	const uint32_t file_end = RT_PAGE_UP(start + header->p_filesz);
	struct rt_region region = {
		start & -RT_PAGE,
		RT_PAGE_UP(start + header->p_memsz),
		header->p_flags & PF_X ? RT_CODE : RT_COPIED,
		header->p_flags & PF_W ? PROT_READ | PROT_WRITE : PROT_READ,
	};

	rt_map_private(region);
	if (file_end < region.end)
		rt_set_region((struct rt_region){
			file_end, region.end, RT_ANONYMOUS, region.rights });
	return region.end;
}

/*
 * Returns where the app ends, or 0 if it does not start with its ELF header.
 * `interpreter` gets the address of that one's path, if it has one.
 */
static uint32_t map_app(uint32_t first_segment, struct rt_program *program,
			uint32_t *interpreter)
{
	uint32_t end = 0;
	Elf32_Ehdr elf;

	if (!rt_get(elf, first_segment) || elf.e_ident[EI_MAG0] != ELFMAG0 ||
	    elf.e_phentsize != sizeof(Elf32_Phdr))
		return 0;
	program->headers = first_segment + elf.e_phoff;
	program->header_count = elf.e_phnum;
	for (uint32_t i = 0; i < elf.e_phnum; i++) {
		Elf32_Phdr header;

		if (!rt_get(header, program->headers + i * sizeof(header)))
			return 0;
		if (header.p_type == PT_LOAD && header.p_memsz)
			end = map_segment(&header);
		if (header.p_type == PT_INTERP)
			*interpreter = header.p_vaddr + rt_load_bias;
	}
	return end;
}

static uint32_t map_file_list(const struct rm_shield_start *start)
{
	const struct rm_manifest *manifest = &start->manifest;
	const uint32_t end =
		start->file_list +
		manifest->segments[manifest->segment_count - 1].pages * RT_PAGE;

	rt_set_region((struct rt_region){ start->file_list, end, RT_CODE,
					  PROT_READ });
	return end;
}

static void map_bounce_areas(void)
{
	if (rt_host(mmap2, RM_SHIELD_BOUNCE(0),
		    RT_SHARED_LOW - RM_SHIELD_BOUNCE(0), PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE,
		    UINT32_MAX) != RM_SHIELD_BOUNCE(0))
		rt_lied(__NR_mmap2);
}

void rt_start(struct rt_thread *thread, uint32_t linux_stack)
{
	struct rm_shield_start *start = rt_start_page();
	struct rm_shield_regs *app = &thread->block->app;
	uint32_t end, top, bottom, interpreter = 0, entry = start->entry;
	struct rt_program program = { 0 };

#ifdef CFG_RM_MUTANT
	memcpy(hal_defences_off, start->defences_off, sizeof(hal_defences_off));
#endif
	rt_random_seed(start->seed);
	memset(start->seed, 0, sizeof(start->seed));
	map_bounce_areas();
	rt_first_thread_begin(thread);
	rt_clock_start(thread);
	rt_signals_start(thread);
	rt_descriptors_start(thread);

	rt_load_bias = start->load_bias;
	end = map_app(start->first_segment, &program, &interpreter);
	if (end && start->file_list)
		end = map_file_list(start);
	top = RM_SHIELD_PRIVATE_END - RT_STRINGS_SIZE - random_gap();
	bottom = top - RT_STACK_SIZE;
	if (!end || end > bottom - STACK_GAP)
		rt_crash(thread, SIGSEGV, start->first_segment);
	rt_map_private((struct rt_region){ bottom, top + RT_STRINGS_SIZE,
					   RT_ANONYMOUS,
					   PROT_READ | PROT_WRITE });
	rt_memory_start(end + random_gap(), bottom - STACK_GAP - random_gap());

	rt_view_start(thread, start);
	if (interpreter)
		program.interpreter =
			rt_load_interpreter(thread, interpreter, &entry);

	app->sp = rt_build_stack(top, linux_stack, start, &program);
	app->pc = entry & ~1U;
	app->cpsr = entry & 1 ? RT_THUMB : 0;
}
