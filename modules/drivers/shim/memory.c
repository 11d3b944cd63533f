// SPDX-License-Identifier: GPL-2.0
/* A driver takes its memory as it starts, and keeps it until its instance is wiped. */
#include <linux/slab.h>

#include "parts.h"

static u8 heap[32768] __aligned(8);
static size_t used;

size_t shim_heap_mark(void)
{
	return used;
}

void shim_heap_rewind(size_t mark)
{
	memset(heap + mark, 0, used - mark);
	used = mark;
}

void *__kmalloc_noprof(size_t size, gfp_t flags)
{
	void *zeros = heap + used;

	if (size > sizeof(heap) - used)
		return NULL;
	used += ALIGN(size, 8);
	return zeros;
}

/* Where the size is a constant, kmalloc() comes here, with one of these. */
kmem_buckets kmalloc_caches[NR_KMALLOC_TYPES];

void *__kmalloc_cache_noprof(struct kmem_cache *cache, gfp_t flags, size_t size)
{
	return __kmalloc_noprof(size, flags);
}

void *devm_kmalloc(struct device *device, size_t size, gfp_t flags)
{
	return __kmalloc_noprof(size, flags);
}

void kfree(const void *bytes)
{
}

void devm_kfree(struct device *device, const void *bytes)
{
}

/* No device is ever removed. */
int __devm_add_action(struct device *device, void (*action)(void *), void *data,
		      const char *name)
{
	return 0;
}
