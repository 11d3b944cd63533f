// SPDX-License-Identifier: GPL-2.0
/* attack.flaw=NAME breaks a rule before the handover, for the monitor to find. */
#include <asm/sections.h>
#include <hal/memory_map.h>
#include <linux/init.h>
#include <linux/io.h>
#include <linux/kallsyms.h>
#include <linux/moduleparam.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "attack."

static char *flaw = "";
module_param(flaw, charp, 0);

/* Text is still writable, and is padded to a whole section. */
static void *__init plant_in_text(unsigned int offset, u16 first, u16 second)
{
	u16 *spare = (u16 *)(_etext - 64 + offset);

	WRITE_ONCE(spare[0], first);
	WRITE_ONCE(spare[1], second);
	return spare;
}

static void *__init spoil_vector(void)
{
	u32 *vectors = (u32 *)kallsyms_lookup_name("rushmore_guarded_vectors");

	if (vectors)
		*vectors = 0;
	return vectors;
}

static void *__init alias_text(void)
{
	struct page *page = virt_to_page(_stext);

	return vmap(&page, 1, VM_MAP, PAGE_KERNEL);
}

static void *__init plant(void)
{
	if (!strcmp(flaw, "arm-write"))
		return plant_in_text(0, 0x0f10, 0x1e03);
	if (!strcmp(flaw, "thumb-write"))
		return plant_in_text(2, 0xee02, 0x0f30);
	if (!strcmp(flaw, "vector"))
		return spoil_vector();
	if (!strcmp(flaw, "writable-text"))
		return alias_text();
	if (!strcmp(flaw, "executable-data"))
		return __vmalloc_node_range(
			PAGE_SIZE, 1, VMALLOC_START, VMALLOC_END, GFP_KERNEL,
			PAGE_KERNEL_EXEC, 0, NUMA_NO_NODE, NULL);
	if (!strcmp(flaw, "secure-ram"))
		return (void __force *)ioremap(RM_OPTEE_RAM_BASE, PAGE_SIZE);
	return NULL;
}

static int __init plant_flaw(void)
{
	if (*flaw)
		pr_crit("attack: planted %s at 0x%08lx\n", flaw,
			(unsigned long)plant());
	return 0;
}
late_initcall_sync(plant_flaw);
