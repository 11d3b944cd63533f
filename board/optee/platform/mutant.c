// SPDX-License-Identifier: BSD-2-Clause
/* Reads which defences the mutant firmware drops. */
#include <hal/defence.h>
#include <hal/memory.h>
#include <initcall.h>
#include <kernel/dt.h>
#include <kernel/panic.h>
#include <libfdt.h>
#include <mm/core_memprot.h>
#include <string.h>
#include <trace.h>

#define NAME(name) #name,
static const char *const names[] = { RM_DEFENCE_TABLE(NAME) };

uint32_t hal_defences_off;

const void *hal_any_ram(uint32_t physical)
{
	return phys_to_virt(physical, MEM_AREA_RAM_SEC, HAL_PAGE_SIZE);
}

static void drop(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i])) {
			IMSG("rushmore: MUTANT: no %s defence", name);
			hal_defences_off |= BIT(i);
			return;
		}
	}
	EMSG("rushmore: hal/defence.h has no defence named %s", name);
	panic();
}

static TEE_Result read_defences(void)
{
	const void *tree = get_external_dt();
	int node = fdt_path_offset(tree, "/secure-chosen");
	const char *name;

	for (int i = 0; (name = fdt_stringlist_get(
				 tree, node, "rushmore,defence-off", i, NULL));
	     i++)
		drop(name);
	return TEE_SUCCESS;
}
early_init(read_defences);
