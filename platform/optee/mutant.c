// SPDX-License-Identifier: BSD-2-Clause
/* Reads which defences the mutant firmware drops, and what stands in for them. */
#include <hal/defence.h>
#include <hal/memory.h>
#include <initcall.h>
#include <kernel/dt.h>
#include <kernel/panic.h>
#include <libfdt.h>
#include <mm/core_memprot.h>
#include <mm/mobj.h>
#include <string.h>
#include <trace.h>

#define NAME(name) #name,
static const char *const names[] = { RM_DEFENCE_TABLE(NAME) };

bool hal_defences_off[RM_DEFENCES];

const void *hal_any_ram(uint32_t physical)
{
	static const enum teecore_memtypes types[] = {
		MEM_AREA_RAM_SEC,
		MEM_AREA_NSEC_SHM,
		MEM_AREA_TEE_RAM_RX,
	};
	void *page = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(types) && !page; i++)
		page = phys_to_virt(physical, types[i], 1);
	return page;
}

static void *wide_pool_va(struct mobj *pool __unused, size_t offset,
			  size_t size __unused)
{
	return (void *)hal_any_ram(default_nsec_shm_paddr + offset);
}

typeof(mobj_phys_alloc) __wrap_mobj_phys_alloc;
/* Weak, because OP-TEE links once without LDFLAGS first. */
typeof(mobj_phys_alloc) __real_mobj_phys_alloc __weak;

/* What dynamic shared memory would allow: a pool that reaches the monitor's. */
struct mobj *__wrap_mobj_phys_alloc(paddr_t physical, size_t size,
				    uint32_t type, enum buf_is_attr kind)
{
	struct mobj *pool = __real_mobj_phys_alloc(physical, size, type, kind);
	static struct mobj_ops ops;

	if (pool && !RM_DEFENDS(shared_pool)) {
		ops = *pool->ops;
		ops.get_va = wide_pool_va;
		pool->ops = &ops;
		pool->size = RM_DISPLAY_RAM_BASE - physical;
	}
	return pool;
}

static void drop(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i])) {
			IMSG("rushmore: MUTANT: no %s defence", name);
			hal_defences_off[i] = true;
			return;
		}
	}
	EMSG("rushmore: hal/mutant.h has no defence named %s", name);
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
