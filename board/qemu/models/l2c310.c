// SPDX-License-Identifier: GPL-2.0-or-later
/* An operation on whole ways runs in the background, and shuts out all others. */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "access.h"
#include "caches.h"
#include "l2c310.h"
#include "soc-device.h"

#define OPERATIONS_SIZE 0x100
#define ALL_WAYS 0xffff
/* About what it takes to write back a megabyte. */
#define BACKGROUND_NS SCALE_MS

/* An operation's offset is the sum of what it does and what it does it to. */
#define ACTIONS_MASK 0xf0
#define INVALIDATE 0x70
#define CLEAN 0xb0
#define CLEAN_AND_INVALIDATE 0xf0
#define BY_ADDRESS 0x0
#define BY_WAY 0xc

OBJECT_DECLARE_SIMPLE_TYPE(L2Operations, L2C310_OPERATIONS)

struct L2Operations {
	SysBusDevice parent_obj;
	MemoryRegion mmio;

	int64_t busy_until_ns;
	uint32_t busy_ways;
	uint64_t secure_ignored;
};

static unsigned actions_at(hwaddr offset)
{
	switch (offset & ACTIONS_MASK) {
	case INVALIDATE:
		return CACHE_INVALIDATE;
	case CLEAN:
		return CACHE_CLEAN;
	case CLEAN_AND_INVALIDATE:
		return CACHE_CLEAN | CACHE_INVALIDATE;
	default:
		return 0;
	}
}

static bool is_busy(L2Operations *s)
{
	if (s->busy_ways &&
	    qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) >= s->busy_until_ns)
		s->busy_ways = 0;
	return s->busy_ways;
}

static MemTxResult operation_read(void *opaque, hwaddr offset, uint64_t *value,
				  unsigned size, MemTxAttrs attrs)
{
	L2Operations *s = opaque;

	*value = (offset & ~ACTIONS_MASK) == BY_WAY && is_busy(s) ?
			 s->busy_ways :
			 0;
	return MEMTX_OK;
}

static MemTxResult operation_write(void *opaque, hwaddr offset, uint64_t value,
				   unsigned size, MemTxAttrs attrs)
{
	L2Operations *s = opaque;
	unsigned actions = actions_at(offset), target = offset & ~ACTIONS_MASK;
	bool secure = attrs_are_secure(attrs);

	if (is_busy(s)) {
		s->secure_ignored += secure;
	} else if (actions && target == BY_ADDRESS) {
		caches_maintain_line(CACHE_L2, actions, secure, value);
	} else if (actions && target == BY_WAY) {
		s->busy_ways = value & ALL_WAYS;
		s->busy_until_ns =
			qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + BACKGROUND_NS;
		if (actions & CACHE_CLEAN && s->busy_ways == ALL_WAYS)
			caches_clean_all_of_l2(secure);
	}
	return MEMTX_OK;
}

static const MemoryRegionOps operation_ops = {
	.read_with_attrs = operation_read,
	.write_with_attrs = operation_write,
	WORD_REGISTERS,
};

static void operations_reset(DeviceState *dev)
{
	L2C310_OPERATIONS(dev)->busy_ways = 0;
}

static void operations_init(Object *obj)
{
	L2Operations *s = L2C310_OPERATIONS(obj);

	memory_region_init_io(&s->mmio, obj, &operation_ops, s,
			      TYPE_L2C310_OPERATIONS, OPERATIONS_SIZE);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	object_property_add_uint64_ptr(obj, "secure-operations-ignored",
				       &s->secure_ignored, OBJ_PROP_FLAG_READ);
}

DEFINE_SOC_DEVICE(TYPE_L2C310_OPERATIONS, L2Operations, operations_init,
		  operations_reset)
