// SPDX-License-Identifier: BSD-2-Clause
/* A new process, whose rights and theme the first step picks. */
#include <elf.h>

#include "model.h"

#define ENTRY (APP_CODE + 0x200)
#define FILE_LIST APP_END

enum theme theme;
bool may_read, may_draw;
uint32_t streams, loader_pc;

static struct rm_shield_start start;

struct rm_shield_start *rt_start_page(void)
{
	return &start;
}

static void load_app(bool is_dynamic)
{
	struct headers {
		Elf32_Ehdr elf;
		Elf32_Phdr segments[3];
		char interpreter[sizeof(LOADER_PATH)];
	} headers = {
		{ ELFMAG, .e_phoff = sizeof(Elf32_Ehdr),
		  .e_phentsize = sizeof(Elf32_Phdr),
		  .e_phnum = 2 + is_dynamic },
		{ { PT_LOAD, 0, 0, 0, 2 * PAGE, 2 * PAGE, PF_R | PF_X, PAGE },
		  { PT_LOAD, 0, APP_DATA - APP_CODE, 0, PAGE,
		    APP_END - APP_DATA, PF_R | PF_W, PAGE },
		  { PT_INTERP,
		    .p_vaddr = offsetof(struct headers, interpreter) } },
		LOADER_PATH,
	};

	memory_put(APP_CODE, &headers,
		   offsetof(struct headers, interpreter) + sizeof(LOADER_PATH));
	memory_set_rights(APP_CODE, APP_CODE_END, RM_SHIELD_READ | CODE);
	list_put(FILE_LIST, streams);
	memory_set_rights(FILE_LIST, FILE_LIST + PAGE, RM_SHIELD_READ | CODE);
	start = (struct rm_shield_start){
		ENTRY, APP_CODE, APP_CODE, FILE_LIST,
		.manifest = {
			.flags = (may_read ? RM_MANIFEST_READ : 0) |
				 (may_draw ? RM_MANIFEST_DRAW : 0),
			.name = "app",
			.area_x = 10,
			.area_y = 10,
			.area_width = SCREEN_WIDTH,
			.area_height = SCREEN_HEIGHT,
			.max_surfaces = 1,
			.segment_count = 1,
			.segments = { { FILE_LIST, 1, RM_SEGMENT_FILES } },
		},
	};
	random_begin(start.seed);
}

static void check_loader(uint32_t entry)
{
	const struct content *loader = &contents[LOADER];
	const uint32_t base = entry & -PAGE;
	const bool loader_is_as_signed =
		content_is_at(loader, 0, base, 2 * PAGE) &&
		content_is_at(loader, 2 * PAGE, base + 3 * PAGE, 100) &&
		content_is_at(loader, loader->size, base + 3 * PAGE + 100,
			      PAGE);

	RULE(loader_is_as_signed);
}

void start_process(void)
{
	const bool is_dynamic = ONE_IN(3);

	theme = ANY_OF(LISTS, SEALS, TMP, DEVICES, LEAKS, ALL);
	may_read = !(theme & (LISTS | DEVICES)) || ONE_IN(2);
	may_draw = !ONE_IN(8);
	streams = ONE_IN(2) ? fuzz_byte(step) % 32 : 0;
	contents_begin();
	files_begin();
	paths_begin();
	load_app(is_dynamic);
	memory_set_rights(RM_SHIELD_BOUNCE(0), RM_SHIELD_BOUNCE(THREADS),
			  RM_SHIELD_WRITE);
	memory_set_rights(LINUX_STACK, RM_USER_END, RM_SHIELD_WRITE);

	leave = (struct leave){ .to_make_code = is_dynamic,
				.to_end = !kernel_is_smooth };
	upcall(RM_UPCALL_START, LINUX_STACK);
	leave = (struct leave){ 0 };
	if (is_dynamic) {
		loader_pc = self->block.app.pc;
		check_loader(loader_pc);
	}
}
